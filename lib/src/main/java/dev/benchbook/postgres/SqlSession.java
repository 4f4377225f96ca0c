package dev.benchbook.postgres;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Units;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.Parser;
import org.postgresql.core.TransactionState;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLWarning;
import org.postgresql.util.ServerErrorMessage;

/** Internal. One connection that runs scripts as psql does: a statement at a time, each committed unless a transaction is open. */
public final class SqlSession {
    private static final Duration POLL_INTERVAL = ofMillis(100);
    /** Less than the second after which the kernel forces an interrupted cell to stop. */
    private static final Duration CANCEL_WAIT = ofMillis(800);

    private static final Pattern FIRST_WORD = Pattern.compile("(?s)(?:\\s++|--[^\\n]*+|/\\*.*?\\*/)*+(\\w*)");
    private static final Set<String> CHANGING_ROWS = Set.of("insert", "update", "delete", "merge", "with", "copy");

    private final BaseConnection connection;
    private final Executor background;

    /** Receives what a script gives, in order. */
    public interface Output {
        void rows(SqlRows rows);

        void notice(String text);

        void warning(String text);
    }

    private SqlSession(BaseConnection connection, Executor background) {
        this.connection = connection;
        this.background = background;
    }

    /** {@code background} starts threads that an interrupt does not reach, as it would leave the protocol in mid-message. */
    public static SqlSession connect(Server server, Executor background) throws SQLException {
        return new SqlSession(
                server.connect(Map.of("preferQueryMode", "simple", "ApplicationName", "benchbook"))
                        .unwrap(BaseConnection.class),
                background);
    }

    public boolean isLost() throws SQLException {
        return connection.isClosed();
    }

    /** Stops at the first error, which names its line. An interrupt cancels the running statement. */
    public void run(String script, int firstLine, Output output) throws SQLException, InterruptedException {
        int end = 0;
        try {
            for (NativeQuery query :
                    Parser.parseJdbcSql(script, connection.getStandardConformingStrings(), false, true, false, false)) {
                int start = Math.max(end, script.indexOf(query.nativeSql, end));
                end = start + query.nativeSql.length();
                runStatement(
                        query.nativeSql,
                        firstLine + StringUtils.countMatches(script.substring(0, start), '\n'),
                        output);
            }
        } finally {
            reportTransaction(output);
        }
    }

    private void reportTransaction(Output output) throws SQLException {
        if (isLost()) {
            output.warning(
                    "The connection is lost, with its settings and temporary tables. An open transaction was rolled back. The next cell connects anew.");
        } else if (connection.getTransactionState() == TransactionState.OPEN) {
            output.notice("A transaction is open. End it with COMMIT or ROLLBACK.");
        } else if (connection.getTransactionState() == TransactionState.FAILED) {
            output.warning("The open transaction has failed. End it with ROLLBACK.");
        }
    }

    private void runStatement(String sql, int firstLine, Output output) throws SQLException, InterruptedException {
        MatchResult firstWord = FIRST_WORD.matcher(sql).results().findFirst().orElseThrow();
        String command = firstWord.group(1).toLowerCase(Locale.ROOT);
        boolean failedBefore = connection.getTransactionState() == TransactionState.FAILED;
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        try {
            for (boolean hasRows = execute(statement, sql, output);
                    hasRows || statement.getLargeUpdateCount() >= 0;
                    hasRows = statement.getMoreResults()) {
                if (hasRows) {
                    output.rows(SqlRows.of(statement.getResultSet()));
                } else if (CHANGING_ROWS.contains(command)) {
                    long count = statement.getLargeUpdateCount();
                    output.notice(Units.format("%,d %s affected", count, count == 1 ? "row" : "rows"));
                }
            }
        } catch (ExecutionException e) {
            throw failure(requireNonNull(e.getCause()), sql, firstLine, firstWord.start(1));
        }
        statement.close();
        if (failedBefore && command.matches("commit|end")) {
            output.warning("The transaction had failed, so it was rolled back.");
        }
    }

    /** Passes on notices as they arrive. */
    private boolean execute(Statement statement, String sql, Output output)
            throws SQLException, ExecutionException, InterruptedException {
        FutureTask<Boolean> running = new FutureTask<>(() -> statement.execute(sql));
        SQLWarning told = null;
        try {
            background.execute(running);
            for (boolean done = false; !done; ) {
                done = awaitDone(running, POLL_INTERVAL);
                for (SQLWarning next;
                        (next = told == null ? statement.getWarnings() : told.getNextWarning()) != null;
                        told = next) {
                    tell(next, output);
                }
            }
            return running.get();
        } finally {
            if (!running.isDone()) {
                background.execute(() -> cancel(statement, running));
                awaitDone(running, CANCEL_WAIT);
            }
        }
    }

    private static boolean awaitDone(Future<Boolean> running, Duration limit) throws InterruptedException {
        try {
            running.get(limit.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (ExecutionException | TimeoutException e) {
            return running.isDone();
        }
    }

    /** Repeats the request, because one that comes before the statement has been sent does nothing. */
    private void cancel(Statement statement, Future<Boolean> running) {
        try {
            do {
                statement.cancel();
            } while (!awaitDone(running, POLL_INTERVAL));
        } catch (SQLException | InterruptedException e) {
            Sql.abort(connection);
        }
    }

    private static void tell(SQLWarning notice, Output output) {
        ServerErrorMessage message = notice instanceof PSQLWarning own ? own.getServerErrorMessage() : null;
        String text = message == null ? String.valueOf(notice.getMessage()) : describe(message);
        if (text.startsWith("WARNING")) {
            output.warning(text);
        } else {
            output.notice(text);
        }
    }

    private static String describe(ServerErrorMessage message) {
        return message.getSeverity() + ": " + message.getMessage() + labelled("DETAIL", message.getDetail())
                + labelled("HINT", message.getHint());
    }

    private static String labelled(String label, @Nullable String text) {
        return text == null ? "" : "\n" + label + ": " + text;
    }

    private static BenchbookException failure(Throwable thrown, String sql, int firstLine, int firstWord) {
        ServerErrorMessage message = thrown instanceof PSQLException own ? own.getServerErrorMessage() : null;
        int at = message == null || message.getPosition() == 0
                ? firstWord
                : sql.offsetByCodePoints(0, Math.min(message.getPosition() - 1, sql.codePointCount(0, sql.length())));
        String text = message == null
                ? String.valueOf(thrown.getMessage())
                : describe(message) + labelled("CONTEXT", message.getWhere());
        String remedy = sql.startsWith("\\", at)
                ? "\nCommands with a backslash belong to psql. Write SQL, such as a query of information_schema."
                : text.contains("CopyManager") ? "\nCopy to or from a file, or use a SELECT or an INSERT." : "";
        return new BenchbookException(
                "line " + (firstLine + StringUtils.countMatches(sql.substring(0, at), '\n')) + ": " + text + remedy,
                thrown);
    }
}
