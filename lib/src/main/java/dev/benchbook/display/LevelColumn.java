package dev.benchbook.display;

import java.util.stream.IntStream;
import tech.tablesaw.api.CategoricalColumn;
import tech.tablesaw.api.DoubleColumn;

/** The levels of a swept number. Tablesaw will not group or pivot by a plain column of doubles, but does by this one. */
final class LevelColumn extends DoubleColumn implements CategoricalColumn<Double> {
    LevelColumn(String name) {
        super(name);
    }

    /** Tablesaw makes a filtered or sorted table's columns with this. */
    @Override
    public LevelColumn createCol(String name) {
        return new LevelColumn(name);
    }

    @Override
    public LevelColumn createCol(String name, int size) {
        LevelColumn column = new LevelColumn(name);
        IntStream.range(0, size).forEach(_ -> column.appendMissing());
        return column;
    }

    @Override
    public LevelColumn copy() {
        LevelColumn copy = new LevelColumn(name());
        copy.append(this);
        return copy;
    }
}
