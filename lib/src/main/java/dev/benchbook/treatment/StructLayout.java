package dev.benchbook.treatment;

import dev.benchbook.failure.Require;
import dev.benchbook.process.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Where a C type's fields lie, as gdb reads it from debug information. A nested struct's fields are listed in its place. */
record StructLayout(String name, int size, List<Field> fields) {
    /** A line of "ptype /o": the offset, which a union's members lack, any bit within it, the size and the declaration. */
    private static final Pattern MEMBER =
            Pattern.compile("/\\*\\s*(?:(\\d+)(?::\\s*(\\d+))?\\s*\\|)?\\s*(\\d+) \\*/\\s*(.*)");

    private static final Pattern TOTAL = Pattern.compile("total size \\(bytes\\):\\s*(\\d+) \\*/\\s*}\\s*$");
    private static final Pattern BITS = Pattern.compile(" : (\\d+);$");

    /** The bytes from {@code from} up to {@code to}. Bit fields that share a byte are one field. */
    record Field(String name, int from, int to) {
        /** Whether it lies across two lines although it would fit in one, if the struct starts {@code start} bytes past a line. */
        boolean straddles(int start, int line) {
            return to > from && to - from <= line && (start + from) / line != (start + to - 1) / line;
        }
    }

    static StructLayout read(Path binary, String type) {
        Require.that(
                type.matches("[\\w :<>,]+"),
                "\"" + type + "\" is not the name of a type. Give one such as \"struct record\".");
        Require.that(
                Files.isRegularFile(binary),
                "There is no file " + binary + ". Name a program, a library or an object file.");
        Require.that(
                Command.of("gdb", "--version").attempt().status() == 0,
                "The picture needs gdb, to read the debug information. Install it.");
        String output = Command.of(
                        "gdb",
                        "-batch",
                        "-nx",
                        "-iex",
                        "set auto-load off",
                        "-iex",
                        "set max-value-size unlimited",
                        "-ex",
                        "ptype /o " + type,
                        binary.toAbsolutePath())
                .environment("DEBUGINFOD_URLS", "")
                .attempt()
                .output()
                .replaceAll("(?m)^warning: .*", "");
        Matcher total = TOTAL.matcher(output);
        Require.that(
                total.find(),
                binary.getFileName() + " has no struct \"" + type + "\" that gdb can read: "
                        + StringUtils.abbreviate(output.strip(), 200).replaceAll("\\s+", " ")
                        + " Compile it with -g, and write the type as the source does, such as \"struct record\".");
        int size = Integer.parseInt(total.group(1));
        List<Field> members = members(output.lines()
                .dropWhile(line -> !line.contains("type = "))
                .skip(1)
                .iterator());
        if (output.contains("type = union")) {
            return new StructLayout(
                    type,
                    size,
                    List.of(union(
                            members,
                            0,
                            members.stream().mapToInt(Field::to).max().orElse(0))));
        }
        Require.that(
                !output.matches("(?s)[^{]*type = [^{]*\\bvirtual\\b.*"),
                type + " has a virtual base class, whose place gdb does not give. Draw its bases one by one.");
        // Only C++ has anything before the first member, and gdb does not list it.
        int first = members.isEmpty() ? size : members.getFirst().from();
        if (first > 0) {
            members.addFirst(new Field("base classes or vtable", 0, first));
        }
        return new StructLayout(type, size, members);
    }

    /** Reads up to the brace that closes the outermost type. */
    private static List<Field> members(Iterator<String> lines) {
        List<Field> fields = new ArrayList<>();
        readUntilBrace(lines, fields);
        return fields;
    }

    /** Returns the name that follows the closing brace, with any star or brackets. */
    private static String readUntilBrace(Iterator<String> lines, List<Field> fields) {
        while (lines.hasNext()) {
            String line = lines.next().strip();
            Matcher member = MEMBER.matcher(line);
            if (line.startsWith("}")) {
                return StringUtils.strip(line, "}; ");
            } else if (member.matches()) {
                int from = member.group(1) == null ? 0 : Integer.parseInt(member.group(1));
                Field whole = new Field(member.group(4), from, from + Integer.parseInt(member.group(3)));
                if (line.endsWith("{")) {
                    fields.addAll(nested(whole, lines));
                } else {
                    addPlain(whole, member.group(2), fields);
                }
            }
        }
        return "";
    }

    /** gdb also spells out the types of arrays and pointers, which are one field each. So is a C++ member of which it lists only a part. */
    private static List<Field> nested(Field whole, Iterator<String> lines) {
        List<Field> inner = new ArrayList<>();
        String name = readUntilBrace(lines, inner);
        boolean isUnion = whole.name().matches("(\\w+ )*union\\b.*");
        boolean inherits = !isUnion
                && (whole.name().contains(" : ")
                        || inner.isEmpty()
                        || inner.getFirst().from() > whole.from());
        if (inherits || !name.matches("\\w*") || (isUnion && !name.isEmpty())) {
            return List.of(new Field(identifier(" " + name), whole.from(), whole.to()));
        }
        return isUnion
                ? List.of(union(inner, whole.from(), whole.to()))
                : inner.stream()
                        .map(field -> new Field(
                                name.isEmpty() ? field.name() : name + "." + field.name(), field.from(), field.to()))
                        .toList();
    }

    private static Field union(List<Field> members, int from, int to) {
        return new Field(members.stream().map(Field::name).collect(Collectors.joining(" or ")), from, to);
    }

    private static void addPlain(Field declared, @Nullable String firstBit, List<Field> fields) {
        String name = identifier(declared.name());
        Matcher bits = BITS.matcher(declared.name());
        if (firstBit == null || !bits.find()) {
            fields.add(new Field(name, declared.from(), declared.to()));
            return;
        }
        int to =
                declared.from() + Math.ceilDiv(Integer.parseInt(firstBit) + Integer.parseInt(bits.group(1)), Byte.SIZE);
        if (!fields.isEmpty() && fields.getLast().to() > declared.from()) {
            Field earlier = fields.removeLast();
            fields.add(new Field(earlier.name() + ", " + name, earlier.from(), to));
        } else {
            fields.add(new Field(name, declared.from(), to));
        }
    }

    /** The name in a declaration such as "char name[50];", "int flag : 1;" or "void (*call)(int);". */
    private static String identifier(String declaration) {
        return declaration
                .replaceFirst("^[^(]*\\(\\*+(?:const )?(\\w+).*", " $1")
                .replaceFirst("(\\[.*| : \\d+)?;?$", "")
                .replaceFirst("^.*\\W", "");
    }
}
