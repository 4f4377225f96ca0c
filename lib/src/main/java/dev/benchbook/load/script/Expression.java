package dev.benchbook.load.script;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.failure.Require;
import dev.benchbook.load.sql.Distributions;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Units;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The right-hand side of a {@code \set}. Its value is a Long or a Double, as in pgbench. */
interface Expression {
    Number value(Map<String, Number> variables, RandomGenerator random);

    /** A value as pgbench sends it: a double as by {@code %.15g}. */
    static String text(Number value) {
        if (!(value instanceof Double real) || !Double.isFinite(real)) {
            return value.toString();
        }
        if (real == 0) {
            return real.toString().replace(".0", "");
        }
        BigDecimal digits = new BigDecimal(real, new MathContext(15, RoundingMode.HALF_EVEN)).stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        return exponent >= -4 && exponent < 15
                ? digits.toPlainString()
                : digits.scaleByPowerOfTen(-exponent).toPlainString() + Units.format("e%+03d", exponent);
    }

    /** Converts to an integer as pgbench does, rounding half to even. */
    private static long toLong(Number value) {
        if (!(value instanceof Double real)) {
            return value.longValue();
        }
        if (!(Math.rint(real) >= -0x1p63 && Math.rint(real) < 0x1p63)) {
            throw new ArithmeticException(text(value) + " is out of range for an integer");
        }
        return (long) Math.rint(real);
    }

    /** Parses by recursive descent: sums of products of signed terms. */
    final class Parser {
        private static final Pattern TOKEN =
                Pattern.compile("(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?|:?[\\w\\P{ASCII}]+|[<>=!|&]+|\\S");
        private static final Map<String, Integer> FUNCTIONS =
                Map.of("random", 2, "random_gaussian", 3, "random_zipfian", 3);

        private final Deque<String> tokens;
        private final Consumer<String> onVariable;

        private Parser(String text, Consumer<String> onVariable) {
            tokens = TOKEN.matcher(text)
                    .results()
                    .map(MatchResult::group)
                    .collect(Collectors.toCollection(ArrayDeque::new));
            this.onVariable = onVariable;
        }

        /** Parses an expression, and calls {@code onVariable} with each variable name in it. */
        static Expression parse(String text, Consumer<String> onVariable) {
            Parser parser = new Parser(text, onVariable);
            Expression expression = parser.sum();
            if (!parser.tokens.isEmpty()) {
                throw unsupported(parser.tokens.getFirst());
            }
            return expression;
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
                return token.equals("+")
                        ? operand
                        : (variables, random) -> apply('-', 0L, operand.value(variables, random));
            } else if (token.equals("(")) {
                Expression inner = sum();
                expect(")");
                return inner;
            } else if (token.matches(":.+")) {
                String name = token.substring(1);
                onVariable.accept(name);
                return (variables, _) -> requireNonNull(variables.get(name));
            } else if (token.matches("\\.?\\d.*")) {
                Require.that(
                        !token.matches("\\d+") || new BigInteger(token).bitLength() < Long.SIZE,
                        token + " is too large for a 64-bit integer.");
                Number constant = token.matches("\\d+") ? (Number) Long.valueOf(token) : (Number) Double.valueOf(token);
                Require.that(
                        Double.isFinite(constant.doubleValue())
                                && (constant.doubleValue() != 0 || token.matches("[0.]+([eE].*)?")),
                        token + " is out of range for a double.");
                return (_, _) -> constant;
            }
            return call(token.toLowerCase(Locale.ROOT));
        }

        private Expression call(String name) {
            Integer count = FUNCTIONS.get(name);
            if (count == null) {
                throw unsupported(name);
            }
            List<Expression> arguments = new ArrayList<>();
            while (arguments.size() < count) {
                expect(arguments.isEmpty() ? "(" : ",");
                arguments.add(sum());
            }
            expect(")");
            Expression low = arguments.get(0);
            Expression high = arguments.get(1);
            Expression last = arguments.getLast();
            return switch (name) {
                case "random" ->
                    (v, random) ->
                            Distributions.uniform(random, toLong(low.value(v, random)), toLong(high.value(v, random)));
                case "random_gaussian" ->
                    (v, random) -> Distributions.gaussian(
                            random,
                            toLong(low.value(v, random)),
                            toLong(high.value(v, random)),
                            last.value(v, random).doubleValue());
                default ->
                    (v, random) -> Distributions.zipfian(
                            random,
                            toLong(low.value(v, random)),
                            toLong(high.value(v, random)),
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
            long a = toLong(left);
            long b = toLong(right);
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
