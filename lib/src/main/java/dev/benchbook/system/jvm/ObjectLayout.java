package dev.benchbook.system.jvm;

import java.util.List;

/** Internal. Where a class's fields lie in its objects, in bytes. */
public record ObjectLayout(String name, int size, int header, int alignment, List<Field> fields) {
    public record Field(String name, int offset, int size, boolean isVolatile) {}

    /** From the output of LayoutMain. */
    public static ObjectLayout parse(String name, String output) {
        List<String[]> lines = output.lines().map(line -> line.split(" ")).toList();
        String[] object = lines.stream()
                .filter(words -> words[0].equals("object"))
                .findFirst()
                .orElseThrow();
        return new ObjectLayout(
                name,
                Integer.parseInt(object[1]),
                Integer.parseInt(object[2]),
                Integer.parseInt(object[3]),
                lines.stream()
                        .filter(words -> words[0].equals("field"))
                        .map(words -> new Field(
                                words[4],
                                Integer.parseInt(words[1]),
                                Integer.parseInt(words[2]),
                                Boolean.parseBoolean(words[3])))
                        .toList());
    }
}
