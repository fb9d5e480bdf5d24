package rhumb.connector.file.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import rhumb.connector.file.Format;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.connector.file.text.TextInput;
import rhumb.core.json.GeoJsonReader;
import rhumb.core.json.JsonReaders;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;

/** Walks a file's records: objects one after another or in an array, or the features of a FeatureCollection. */
final class JsonRecords implements AutoCloseable {
    /** Is given the parser at a value that is not null, and reads that value whole. */
    interface Receiver {
        /** A feature's properties, or all of a record that is no feature. */
        void properties(JsonParser json) throws IOException;

        void id(JsonParser json) throws IOException;

        void geometry(JsonShape geometry);

        /** The {@code crs} of a collection or a feature. It may come after the features that it applies to. */
        void crs(String name);
    }

    private final TextInput input;
    private final Format format;
    private final Receiver receiver;
    private final JsonParser json;
    private boolean begun;
    private boolean inArray;
    private boolean inCollection;

    JsonRecords(TextInput input, Format format, Receiver receiver) {
        this.input = input;
        this.format = format;
        this.receiver = receiver;
        try {
            this.json = JsonColumns.PARSERS.createParser(new WithoutRecordSeparators(input.open()));
        } catch (IOException e) {
            throw input.fault(1, e);
        }
    }

    /** Gives the receiver the next record, or says that there is none. */
    boolean next() {
        try {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                begun = true;
                if (token == JsonToken.END_ARRAY) {
                    endArray();
                } else if (token == JsonToken.START_ARRAY && !inArray && !inCollection) {
                    inArray = true;
                } else if (token != JsonToken.START_OBJECT) {
                    throw new RefusedValueException(
                            "A row is a JSON object, and this is " + JsonReaders.describe(json) + ".");
                } else if (format == Format.JSON) {
                    receiver.properties(json);
                    return true;
                } else if (feature()) {
                    return true;
                }
            }
            if (!begun && input.file().toString().matches("(?i).*\\.geojson(\\.\\w+)?")) {
                throw new RefusedValueException("The file is empty, so it is cut off.");
            }
            return false;
        } catch (RefusedValueException e) {
            throw fault(String.valueOf(e.getMessage()), e);
        } catch (JsonProcessingException e) {
            boolean ends =
                    e instanceof JsonEOFException || e.getOriginalMessage().contains("end-of-input");
            throw fault(
                    ends
                            ? "The file ends inside a value, so it is cut off."
                            : "It is not JSON: "
                                    + e.getOriginalMessage()
                                            .replaceFirst("(?s)( \\(for \\w+ starting at|: enable `|, from `).*", "")
                                    + ".",
                    e);
        } catch (IOException e) {
            throw input.fault(json.currentLocation().getLineNr(), e);
        }
    }

    /** The file, and where the walk stands in it. */
    String place() {
        return input.file() + ", " + position();
    }

    private String position() {
        return "line " + json.currentLocation().getLineNr() + ", character "
                + json.currentLocation().getColumnNr();
    }

    private JobException fault(String reason, Exception cause) {
        return FileExceptions.unreadable(input.file(), position(), reason, cause);
    }

    private void endArray() throws IOException {
        if (!inCollection) {
            inArray = false;
            return;
        }
        inCollection = false;
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            if (json.nextToken() != JsonToken.VALUE_NULL && name.equals("crs")) {
                receiver.crs(GeoJsonReader.crsName(json));
            } else {
                json.skipChildren();
            }
        }
    }

    /** Reads a feature or a bare geometry; or the start of a collection, and then gives false. */
    private boolean feature() throws IOException {
        GeoJsonReader own = new GeoJsonReader();
        JsonShape geometry = null;
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            JsonToken value = json.nextToken();
            if (name.equals("features") && value == JsonToken.START_ARRAY && !inCollection) {
                inCollection = true;
                return false;
            }
            switch (value == JsonToken.VALUE_NULL ? "" : name) {
                case "properties" -> properties(own.type());
                case "id" -> receiver.id(json);
                case "geometry" -> geometry = JsonShape.read(json);
                case "crs" -> receiver.crs(GeoJsonReader.crsName(json));
                case "type", "coordinates", "geometries" -> own.member(name, json);
                default -> json.skipChildren();
            }
        }
        if (own.hasContent()) {
            geometry = new JsonShape(own, null);
        } else if (geometry == null && !own.type().equals("Feature")) {
            throw new RefusedValueException(
                    "The object is not a GeoJSON Feature, FeatureCollection or geometry. For plain objects use file_format_type = json.");
        }
        if (geometry != null) {
            receiver.geometry(geometry);
        }
        return true;
    }

    /** PHP writes an empty object as an empty array, and some tools give a collection properties of its own. */
    private void properties(String type) throws IOException {
        if (type.equals("FeatureCollection")) {
            json.skipChildren();
        } else if (json.currentToken() == JsonToken.START_OBJECT) {
            receiver.properties(json);
        } else if (json.currentToken() != JsonToken.START_ARRAY || json.nextToken() != JsonToken.END_ARRAY) {
            throw new RefusedValueException("A feature's properties must be an object.");
        }
    }

    /** Whether the walk is among the features of a collection. */
    boolean inCollection() {
        return inCollection;
    }

    @Override
    public void close() {
        try {
            json.close();
        } catch (IOException e) {
            throw input.fault(1, e);
        }
    }

    /** A JSON text sequence (RFC 7464) starts each line with a record separator. */
    private static final class WithoutRecordSeparators extends FilterReader {
        private char previous = '\n';

        WithoutRecordSeparators(Reader in) {
            super(in);
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = in.read(buffer, offset, length);
            for (int i = offset; i < offset + count; i++) {
                if (buffer[i] == '\036' && previous == '\n') {
                    buffer[i] = ' ';
                }
                previous = buffer[i];
            }
            return count;
        }
    }
}
