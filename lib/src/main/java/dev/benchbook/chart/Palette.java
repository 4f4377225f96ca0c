package dev.benchbook.chart;

import java.awt.Color;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Assigns each group the colour it had in earlier charts, unless another group in this chart already has it. */
final class Palette {
    /** A grey for baselines, and then Okabe and Ito's colours, which readers with any kind of colour blindness can tell apart, and then Paul Tol's. */
    private static final List<Integer> COLOURS = List.of(
            0x666666, 0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x332288, 0x999933, 0x882255,
            0x44AA99, 0xAA4499, 0x117733, 0xCC6677, 0x661100, 0xDDCC77);

    /** Steps of this fraction of the colour circle never come back to a hue. */
    private static final float GOLDEN_RATIO = 0.618034f;

    private static final Map<String, Integer> REMEMBERED = new ConcurrentHashMap<>();

    private final Map<String, Integer> numbers = new HashMap<>(Map.of("", 1));

    Palette(List<String> groups) {
        BitSet taken = new BitSet();
        List<String> names =
                groups.stream().filter(name -> !name.isEmpty()).distinct().toList();
        for (String name : names) {
            Integer earlier = REMEMBERED.get(name);
            if (earlier != null && !taken.get(earlier)) {
                numbers.put(name, earlier);
                taken.set(earlier);
            }
        }
        for (String name : names) {
            int number = numbers.computeIfAbsent(name, _ -> taken.nextClearBit(0));
            taken.set(number);
            REMEMBERED.putIfAbsent(name, number);
        }
    }

    int number(String group) {
        return numbers.getOrDefault(group, 0);
    }

    Color colour(String group) {
        int number = number(group);
        return number < COLOURS.size()
                ? new Color(COLOURS.get(number))
                : Color.getHSBColor(number * GOLDEN_RATIO, 0.8f, 0.55f + 0.15f * (number % 3));
    }
}
