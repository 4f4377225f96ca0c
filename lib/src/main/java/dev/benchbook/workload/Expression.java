package dev.benchbook.workload;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Require;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The right-hand side of a {@code \set}. Its value is a Long or a Double, as in pgbench. */
interface Expression {
    Number value(Number[] variables, RandomGenerator random);

    /** Parses by recursive descent: sums of products of signed terms. */
    final class Parser {
        private static final Pattern TOKEN =
                Pattern.compile("(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?|:?\\w+|[<>=!|&]+|\\S");
        private static final Map<String, Integer> FUNCTIONS =
                Map.of("random", 2, "random_gaussian", 3, "random_zipfian", 3);

        private final Deque<String> tokens;
        private final ToIntFunction<String> slots;

        private Parser(String text, ToIntFunction<String> slots) {
            tokens = TOKEN.matcher(text)
                    .results()
                    .map(MatchResult::group)
                    .collect(Collectors.toCollection(ArrayDeque::new));
            this.slots = slots;
        }

        /** Parses a text in which {@code slots} gives each variable's place among the values. */
        static Expression parse(String text, ToIntFunction<String> slots) {
            Parser parser = new Parser(text, slots);
            Expression whole = parser.sum();
            if (!parser.tokens.isEmpty()) {
                throw unsupported(parser.tokens.getFirst());
            }
            return whole;
        }

        private Expression sum() {
            return chain(Set.of("+", "-"), () -> chain(Set.of("*", "/", "%"), this::term));
        }

        private Expression chain(Set<String> operators, Supplier<Expression> operand) {
            Expression result = operand.get();
            while (!tokens.isEmpty() && operators.contains(tokens.getFirst())) {
                char operator = tokens.removeFirst().charAt(0);
                Expression left = result;
                Expression right = operand.get();
                result = (variables, random) ->
                        apply(operator, left.value(variables, random), right.value(variables, random));
            }
            return result;
        }

        private Expression term() {
            Require.that(!tokens.isEmpty(), "the expression ends too soon.");
            String token = tokens.removeFirst();
            if (token.equals("-") || token.equals("+")) {
                Expression operand = term();
                return (variables, random) -> apply(token.charAt(0), 0L, operand.value(variables, random));
            } else if (token.equals("(")) {
                Expression inner = sum();
                expect(")");
                return inner;
            } else if (token.matches(":\\w+")) {
                int slot = slots.applyAsInt(token.substring(1));
                return (variables, _) -> variables[slot];
            } else if (token.matches("\\.?\\d.*")) {
                Require.that(
                        !token.matches("\\d+") || new BigInteger(token).bitLength() < Long.SIZE,
                        token + " is too large for a 64-bit integer.");
                Number constant = token.matches("\\d+") ? (Number) Long.valueOf(token) : (Number) Double.valueOf(token);
                return (_, _) -> constant;
            }
            return call(token.toLowerCase(Locale.ROOT));
        }

        private Expression call(String name) {
            Integer count = FUNCTIONS.get(name);
            if (count == null) {
                throw unsupported(name);
            }
            List<Expression> given = new ArrayList<>();
            while (given.size() < count) {
                expect(given.isEmpty() ? "(" : ",");
                given.add(sum());
            }
            expect(")");
            Expression low = given.get(0);
            Expression high = given.get(1);
            Expression last = given.getLast();
            return switch (name) {
                case "random" ->
                    (v, random) -> Draw.uniform(
                            random,
                            low.value(v, random).longValue(),
                            high.value(v, random).longValue());
                case "random_gaussian" ->
                    (v, random) -> Draw.gaussian(
                            random,
                            low.value(v, random).longValue(),
                            high.value(v, random).longValue(),
                            last.value(v, random).doubleValue());
                default ->
                    (v, random) -> Draw.zipfian(
                            random,
                            low.value(v, random).longValue(),
                            high.value(v, random).longValue(),
                            last.value(v, random).doubleValue());
            };
        }

        private void expect(String token) {
            String found = requireNonNullElse(tokens.pollFirst(), "the end");
            Require.that(found.equals(token), "expected " + token + " and found " + found + ".");
        }

        private static BenchbookException unsupported(String token) {
            return new BenchbookException(
                    token
                            + " is not supported. A Jdbc script has + - * / %, random, random_gaussian and random_zipfian; Pgbench.script has the rest.");
        }

        private static Number apply(char operator, Number left, Number right) {
            if (operator != '%' && (left instanceof Double || right instanceof Double)) {
                double a = left.doubleValue();
                double b = right.doubleValue();
                return operator == '+' ? a + b : operator == '-' ? a - b : operator == '*' ? a * b : a / b;
            }
            long a = left.longValue();
            long b = right.longValue();
            return switch (operator) {
                case '+' -> Math.addExact(a, b);
                case '-' -> Math.subtractExact(a, b);
                case '*' -> Math.multiplyExact(a, b);
                case '/' -> Math.divideExact(a, b);
                default -> a % b;
            };
        }
    }
}
