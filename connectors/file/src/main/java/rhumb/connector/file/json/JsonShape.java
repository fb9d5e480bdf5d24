package rhumb.connector.file.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import rhumb.core.json.GeoJsonReader;

/** A shape as a JSON file holds it, before its SRID is known: an object, or else a text. */
record JsonShape(GeoJsonReader object, @Nullable String text) {
    static JsonShape read(JsonParser json) throws IOException {
        String text = json.hasToken(JsonToken.VALUE_STRING) ? json.getText() : null;
        return new JsonShape(GeoJsonReader.read(json), text);
    }
}
