package dev.benchbook.kernel.compare;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The values of an option that holds for every side if it is given once, and is otherwise given once for each. */
record Choice(String option, List<String> values) {
    Optional<String> at(int side) {
        return values.isEmpty() ? Optional.empty() : Optional.of(values.get(values.size() == 1 ? 0 : side));
    }

    boolean differs() {
        return values.stream().distinct().count() > 1;
    }

    /** A choice for each name among values such as NAME=VALUE. */
    static List<Choice> byName(String option, List<String> assignments) {
        assignments.forEach(one -> BadUsage.unless(
                one.indexOf('=') > 0, option + " " + one + " has no value. Write " + option + " NAME=VALUE."));
        return assignments.stream()
                .collect(Collectors.groupingBy(Choice::name, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(same -> new Choice(option + " " + same.getKey(), same.getValue()))
                .toList();
    }

    static String name(String assignment) {
        return assignment.substring(0, assignment.indexOf('='));
    }

    static String value(String assignment) {
        return assignment.substring(assignment.indexOf('=') + 1);
    }

    /** How many sides these make. */
    static int sides(List<Choice> choices) {
        Choice most = Collections.max(choices, Comparator.comparingInt(choice -> choice.values.size()));
        choices.forEach(choice -> BadUsage.unless(
                choice.values.size() <= 1 || choice.values.size() == most.values.size(),
                most.option + " makes " + most.values.size() + " sides, and " + choice.option + " has "
                        + choice.values.size() + " values. Give it one, or one for each side."));
        return most.values.size();
    }
}
