package dev.benchbook.display;

import java.util.function.Supplier;

/** Internal. Where displayed values go: a cell in the kernel, standard output in a plain program. */
public abstract class Screen {
    private static volatile Supplier<Screen> source = Terminal::new;

    /** The screen of the calling thread. */
    public static Screen current() {
        return source.get();
    }

    public static void install(Supplier<Screen> screens) {
        source = screens;
    }

    public abstract void show(String id, Bundle bundle);

    public abstract void update(String id, Bundle bundle);

    /** Removes what is shown, at once or when the next output arrives. */
    public abstract void clear(boolean wait);

    /** Prints to standard output, which cannot be updated in place, so an update prints a new line. */
    private static final class Terminal extends Screen {
        @Override
        public void show(String id, Bundle bundle) {
            System.out.println(bundle.text());
        }

        @Override
        public void update(String id, Bundle bundle) {
            show(id, bundle);
        }

        @Override
        public void clear(boolean wait) {
            System.out.flush();
        }
    }
}
