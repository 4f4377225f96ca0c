package dev.benchbook.kernel.magic;

import static java.util.Objects.requireNonNull;

import dev.benchbook.display.Bundle;
import dev.benchbook.failure.Require;
import dev.benchbook.kernel.shell.Shell;
import dev.benchbook.kernel.shell.evaluation.CellFailure;
import dev.benchbook.kernel.shell.output.CellExecution;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.postgres.Server;
import dev.benchbook.postgres.SqlRows;
import dev.benchbook.postgres.SqlSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** {@code %%sql}. The cells for one server share a session. */
final class SqlMagic {
    private final Shell shell;
    private final Map<Server, SqlSession> sessions = new WeakHashMap<>();
    /** Its threads belong to the kernel, and not to a cell. */
    private final ThreadFactory background = Thread.ofPlatform()
            .name("sql")
            .daemon()
            .group(Thread.currentThread().getThreadGroup())
            .factory();

    private @Nullable Server own;

    SqlMagic(Shell shell) {
        this.shell = shell;
    }

    Magic magic() {
        return new Magic(
                "%%sql",
                "[--into NAME] [--on SERVER]",
                "Runs the cell as SQL, in a session that lasts, on a Server variable or on a throw-away server that the kernel keeps.",
                this::run);
    }

    private List<Bundle> run(Magic.Call call) throws CellFailure {
        ServerOptions options = ServerOptions.parse(new ServerOptions(), call);
        Optional<Server> chosen = options.on(shell, Server.class);
        Printer printer = new Printer(call.cell());
        List<Bundle> result = shell.call(call.cell(), () -> {
            try {
                session(chosen.orElseGet(() -> ownServer(printer))).run(call.body(), call.bodyLine(), printer);
            } catch (SQLException e) {
                throw new BenchbookException("The server cannot be used: " + e.getMessage() + " Start another.", e);
            } catch (BenchbookException e) {
                printer.showHeld();
                throw e;
            }
            return printer.held;
        });
        options.assign(shell, call, () -> {
            Require.that(
                    printer.last != null,
                    "The SQL has run, but returned no table, so --into has left its variable as it was. Add a SELECT or a RETURNING clause.");
            return requireNonNull(printer.last).table();
        });
        return result;
    }

    private SqlSession session(Server server) throws SQLException {
        SqlSession session = sessions.get(server);
        if (session == null || session.isLost() || !server.isRunning()) {
            session = SqlSession.connect(
                    server, task -> background.newThread(task).start());
            sessions.put(server, session);
        }
        return session;
    }

    private Server ownServer(Printer printer) {
        if (own == null || !own.isRunning()) {
            if (own != null) {
                printer.warning("The kernel's server has stopped, and its data is gone. This cell runs on a new one.");
                own.close();
            }
            own = Postgres.find().start();
            shell.keepProcesses();
        }
        return own;
    }

    /** Holds each result set back until the next one comes, as the last is the cell's result. */
    private static final class Printer implements SqlSession.Output {
        private final CellExecution cell;
        private List<Bundle> held = List.of();
        private @Nullable SqlRows last;

        Printer(CellExecution cell) {
            this.cell = cell;
        }

        @Override
        public void rows(SqlRows rows) {
            showHeld();
            held = rows.render();
            last = rows;
        }

        void showHeld() {
            held.forEach(bundle -> cell.show("", bundle));
            held = List.of();
        }

        @Override
        public void notice(String text) {
            cell.print("stdout", text + "\n");
        }

        @Override
        public void warning(String text) {
            cell.print("stderr", text + "\n");
        }
    }
}
