package dev.benchbook.formats;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DateTimeColumn;
import tech.tablesaw.api.InstantColumn;
import tech.tablesaw.columns.Column;

/** Reads a column of ISO 8601 dates or times. */
final class IsoDates {
    /** Tablesaw would drop those digits. */
    private static final Pattern FINER_THAN_MILLIS = Pattern.compile(":\\d\\d\\.\\d{3}0*[1-9]");

    private IsoDates() {}

    /** Empty unless all that are given are dates, or times without an offset, or times with one. */
    static Optional<Column<?>> column(String name, List<String> texts) {
        return NumberNotation.MISSING.containsAll(texts) || texts.stream().anyMatch(FINER_THAN_MILLIS.asPredicate())
                ? Optional.empty()
                : parsed(DateColumn.create(name), texts, LocalDate::parse)
                        .or(() -> parsed(DateTimeColumn.create(name), texts, LocalDateTime::parse))
                        .or(() -> parsed(
                                InstantColumn.create(name),
                                texts,
                                text -> OffsetDateTime.parse(text).toInstant()));
    }

    private static <T> Optional<Column<?>> parsed(Column<T> column, List<String> texts, Function<String, T> parser) {
        try {
            for (String text : texts) {
                if (NumberNotation.MISSING.contains(text)) {
                    column.appendMissing();
                } else {
                    column.append(parser.apply(text.replace(' ', 'T')));
                }
            }
            return Optional.of(column);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
