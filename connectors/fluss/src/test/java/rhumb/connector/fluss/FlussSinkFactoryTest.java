package rhumb.connector.fluss;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import rhumb.connector.fluss.client.FlussOptions;
import rhumb.spi.CatalogFactory;
import rhumb.spi.TableSinkFactory;

class FlussSinkFactoryTest {
    @Test
    void theOptionsKeepTheirNamesAndDefaults() {
        assertThat(new FlussSinkFactory().options().options())
                .extracting(
                        option -> option.name() + (option.defaultValue() == null ? "" : "=" + option.defaultValue()))
                .containsExactly(
                        "bootstrap.servers",
                        "database",
                        "table",
                        "disjoint_keys=false",
                        "unowned_rows=FAIL",
                        "partition_keys",
                        "bucket.num",
                        "bucket.key",
                        "table_properties",
                        "client.config",
                        "schema-validation-mode=every-column",
                        "schema_save_mode=CREATE_SCHEMA_WHEN_NOT_EXIST",
                        "data_save_mode=APPEND_DATA");
    }

    @Test
    void aJobThatDoesNotUseFlussLoadsNoneOfIt() throws Exception {
        URL[] module = {
            FlussSinkFactory.class.getProtectionDomain().getCodeSource().getLocation()
        };
        List<String> loaded = new ArrayList<>();
        try (URLClassLoader loader = new URLClassLoader(module, getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                loaded.add(name);
                return name.startsWith("rhumb.connector.") && findLoadedClass(name) == null
                        ? findClass(name)
                        : super.loadClass(name, resolve);
            }
        }) {
            ServiceLoader.load(TableSinkFactory.class, loader).forEach(TableSinkFactory::options);
            ServiceLoader.load(CatalogFactory.class, loader).forEach(CatalogFactory::connectors);
        }

        assertThat(loaded)
                .contains(FlussOptions.class.getName())
                .noneMatch(name -> name.startsWith("org.apache.fluss"));
    }
}
