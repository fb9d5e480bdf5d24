package rhumb.spi.option;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.error.UserLog;

/** Gives each entry of a block to the option that it spells, and deals with the entries that spell none. */
record OptionMatcher(String owner, OptionSet known, Faults faults, Map<String, Setting> settings) {
    /** The settings by the name of their option. */
    static Map<String, Setting> match(String owner, Setting.Block block, OptionSet known, Faults faults) {
        OptionMatcher matcher = new OptionMatcher(owner, known, faults, new HashMap<>());
        block.entries().forEach(entry -> matcher.take(entry.key(), entry.value()));
        return matcher.settings;
    }

    private void take(String key, Setting value) {
        Optional<Option<?>> option = known.spelled(key);
        if (value instanceof Setting.Block block && known.names().anyMatch(name -> name.startsWith(key + "."))) {
            // job { mode = X } spells job.mode
            block.entries().forEach(entry -> take(key + "." + entry.key(), entry.value()));
        } else if (option.isPresent()) {
            set(option.get(), key, value);
        } else if (!takeAsPartOfBlock(key, value)) {
            turnAway(key, value);
        }
    }

    private void turnAway(String key, Setting value) {
        Optional<String> harmless = entryFor(key, known.ignored());
        Optional<String> remedy = entryFor(key, known.unsupported());
        if (harmless.equals(Optional.of(OptionSet.ANY_VALUE))) {
            UserLog.warn(value.location() + ": " + owner + " has no use for \"" + key
                    + "\", which changes no result; it is ignored.");
        } else if (remedy.isEmpty()) {
            refuseUnknown(key, value);
        } else if (!(value instanceof Setting.Scalar scalar
                && harmless.filter(scalar.text()::equalsIgnoreCase).isPresent())) {
            faults.add(new JobException(
                    value.location(),
                    owner + " does not support the option \"" + key + "\", and ignoring it would change the result.\n  "
                            + remedy.get()));
        }
    }

    /** That of the key, or else of the innermost block that the key is a part of. */
    private static Optional<String> entryFor(String key, Map<String, String> entries) {
        int dot = key.lastIndexOf('.');
        return entries.containsKey(key) || dot < 0
                ? Optional.ofNullable(entries.get(key))
                : entryFor(key.substring(0, dot), entries);
    }

    private void refuseUnknown(String key, Setting value) {
        Optional<String> meant = Spelling.closest(key, known.spellings());
        faults.add(new JobException(
                value.location(),
                owner + " has no option \"" + key + "\"."
                        + (meant.isPresent()
                                ? Spelling.didYouMean(key, known.spellings())
                                : "\n  Remove it. The options are " + known.summary() + ".")));
        // Otherwise the option that was meant would be reported as missing too.
        meant.flatMap(known::spelled)
                .filter(real -> !(value instanceof Setting.Null))
                .ifPresent(real -> settings.putIfAbsent(real.name(), value));
    }

    /** {@code properties.useSSL = X} spells {@code properties { useSSL = X }}. */
    private boolean takeAsPartOfBlock(String key, Setting value) {
        for (int dot = key.lastIndexOf('.'); dot > 0; dot = key.lastIndexOf('.', dot - 1)) {
            Optional<Option<?>> option = known.spelled(key.substring(0, dot));
            if (option.isPresent() && option.get().type().takesBlock()) {
                set(
                        option.get(),
                        key,
                        new Setting.Block(List.of(new Setting.Entry(key.substring(dot + 1), value)), value.location()));
                return true;
            }
        }
        return false;
    }

    private void set(Option<?> option, String key, Setting value) {
        if (value instanceof Setting.Null) {
            return;
        }
        Setting earlier = settings.put(option.name(), value);
        if (earlier instanceof Setting.Block first && value instanceof Setting.Block second) {
            List<Setting.Entry> both = Stream.concat(first.entries().stream(), second.entries().stream())
                    .toList();
            settings.put(option.name(), new Setting.Block(both, first.location()));
        } else if (earlier != null && !Objects.equals(earlier.plain(), value.plain())) {
            UserLog.warn(value.location() + ": \"" + key + "\" replaces the value that line "
                    + earlier.location().line() + " gave it.");
        }
    }
}
