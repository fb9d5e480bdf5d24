package rhumb.connector.file.csv;

import java.nio.file.Path;
import java.util.List;
import rhumb.connector.file.Format;
import rhumb.connector.file.rows.FileRows;
import rhumb.core.table.Column;
import rhumb.spi.option.Options;
import rhumb.spi.scan.Scan;

/**
 * Reads CSV and delimited text.
 *
 * @param declared the names in the job's schema, or none where the columns are found from the files
 */
public record CsvRows(Format format, Options options, List<String> declared) implements FileRows {
    @Override
    public List<Column> findColumns(List<Path> files) {
        CsvSurvey survey = new CsvSurvey(options);
        files.forEach(file -> survey.add(CsvLayout.of(file, format, options, declared)));
        return survey.columns();
    }

    @Override
    public Scan scan(Request request) {
        return new CsvScan(request, CsvLayout.of(request.file(), format, options, declared), this);
    }
}
