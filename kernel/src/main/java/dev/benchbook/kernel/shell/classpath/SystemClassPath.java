package dev.benchbook.kernel.shell.classpath;

import dev.benchbook.kernel.shell.jdk.JdkUnsafe;
import dev.benchbook.process.Command;
import java.io.File;
import java.nio.file.Path;
import java.util.concurrent.ForkJoinWorkerThread;

/** Shows added libraries to code that asks the JVM for the class path, and not the class loader of a cell. */
public final class SystemClassPath {
    private SystemClassPath() {}

    public static void add(Path library, CellLoader loader) {
        System.setProperty(Command.OWN_CLASS_PATH, Command.ownClassPath());
        System.setProperty("java.class.path", System.getProperty("java.class.path") + File.pathSeparator + library);
        // Every ForkJoinPool gives its threads the system class loader. The option that sets one would disable the AOT
        // cache.
        JdkUnsafe.put(ClassLoader.class, JdkUnsafe.offset(ClassLoader.class, "scl"), loader);
        // The setter does nothing on the common pool's threads, and throws on the carriers of virtual threads.
        long contextLoader = JdkUnsafe.offset(Thread.class, "contextClassLoader");
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread instanceof ForkJoinWorkerThread
                        && loader.getParent().equals(thread.getContextClassLoader()))
                .forEach(thread -> JdkUnsafe.put(thread, contextLoader, loader));
    }
}
