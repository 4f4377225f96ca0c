package dev.benchbook.kernel.compare;

import dev.benchbook.experiment.Experiment;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The values of each parameter that -L or -P names. */
record Sweeps(Map<String, List<String>> values) {
    private static final int MOST = 1000;

    static Sweeps of(SideOptions options) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (int i = 0; i < options.lists.size(); i += 2) {
            values.put(
                    options.lists.get(i),
                    Stream.of(options.lists.get(i + 1).split("(?<!\\\\),", -1))
                            .map(value -> value.replace("\\,", ","))
                            .toList());
        }
        for (int i = 0; i < options.scans.size(); i += 3) {
            values.put(
                    options.scans.get(i),
                    range(number(options.scans.get(i + 1)), number(options.scans.get(i + 2)), number(options.step)));
        }
        BadUsage.unless(
                values.size() == options.lists.size() / 2 + options.scans.size() / 3,
                "A parameter is named twice. Give all its values in one list.");
        return new Sweeps(values);
    }

    private static BigDecimal number(String text) {
        BadUsage.unless(
                text.matches("-?\\d+(\\.\\d+)?"),
                "\"" + text + "\" is not a number. Write a range like -P threads 1 8 -D 2.");
        return new BigDecimal(text);
    }

    private static List<String> range(BigDecimal from, BigDecimal to, BigDecimal step) {
        List<String> values = Stream.iterate(from, value -> value.compareTo(to) <= 0, step::add)
                .limit(MOST + 1)
                .map(BigDecimal::toPlainString)
                .toList();
        BadUsage.unless(
                !values.isEmpty() && values.size() <= MOST,
                "The range has no value, or more than " + MOST
                        + ". Put its lower end first, and give a step that suits it.");
        return values;
    }

    Experiment addTo(Experiment experiment) {
        Experiment swept = experiment;
        for (Map.Entry<String, List<String>> sweep : values.entrySet()) {
            swept = swept.sweep(sweep.getKey(), sweep.getValue());
        }
        return swept;
    }

    /** The script with each combination of values, as far as that changes it. */
    List<String> filled(String script) {
        List<String> scripts = List.of(script);
        for (Map.Entry<String, List<String>> sweep : values.entrySet()) {
            scripts = scripts.stream()
                    .flatMap(one ->
                            sweep.getValue().stream().map(value -> one.replace("{" + sweep.getKey() + "}", value)))
                    .distinct()
                    .toList();
        }
        return scripts;
    }
}
