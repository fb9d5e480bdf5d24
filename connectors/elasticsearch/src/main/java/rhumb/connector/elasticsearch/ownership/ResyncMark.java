package rhumb.connector.elasticsearch.ownership;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rhumb.connector.elasticsearch.document.Document.Position;
import rhumb.connector.elasticsearch.document.DocumentList;
import rhumb.core.table.TableId;
import rhumb.spi.StepFolder;

/**
 * How far each shard had got when a resync began, so that no clocks need agree. The step's folder keeps a table's last
 * one: the resync's id, then a line for each index with its UUID, and each shard's sequence number and primary term.
 *
 * @param ends by the UUID of each index that held documents
 */
public record ResyncMark(long resync, Map<String, List<Position>> ends) {
    static ResyncMark of(long resync, List<DocumentList> lists) {
        Map<String, List<Position>> ends = new LinkedHashMap<>();
        lists.forEach(list -> ends.put(list.index().uuid(), list.ends()));
        ends.values().removeIf(shards -> shards.stream().allMatch(Position.START::equals));
        return new ResyncMark(resync, ends);
    }

    public static Optional<ResyncMark> read(StepFolder folder, TableId table) {
        return folder.read(noteOf(table)).map(note -> {
            List<String> lines = note.lines().toList();
            Map<String, List<Position>> ends = new LinkedHashMap<>();
            for (String line : lines.subList(1, lines.size())) {
                String[] words = line.split(" ", -1);
                List<Position> shards = new ArrayList<>();
                for (int at = 1; at < words.length; at += 2) {
                    shards.add(new Position(Long.parseLong(words[at]), Long.parseLong(words[at + 1])));
                }
                ends.put(words[0], shards);
            }
            return new ResyncMark(Long.parseLong(lines.get(0)), ends);
        });
    }

    void write(StepFolder folder, TableId table) {
        StringBuilder note = new StringBuilder().append(resync);
        ends.forEach((uuid, shards) -> {
            note.append('\n').append(uuid);
            shards.forEach(
                    end -> note.append(' ').append(end.seqNo()).append(' ').append(end.primaryTerm()));
        });
        folder.write(noteOf(table), note.toString());
    }

    /** No document that is after it was there when the resync began. */
    public Position endOf(String uuid, int shard) {
        return ends.containsKey(uuid) ? ends.get(uuid).get(shard) : Position.START;
    }

    private static String noteOf(TableId table) {
        return "resync of " + table;
    }
}
