package dev.benchbook.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.workload.Program;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "PGPASSWORD=%s psql",
                "curl 'https://example.org/a?x=1&private_token=%s'",
                "git clone https://me:%s@example.org/x.git",
                "tool --password %s --fast",
                "tool --api-key=\"%s\"",
                "curl -H 'Authorization: Bearer %s' x",
                "curl -H \"X-Api-Key: %s\" x",
                "curl -s -u me:%s x",
                "mysql -u me -p%s db",
                "valkey-cli -p 1 -a %s ping",
                "CREATE USER u PASSWORD '%s'",
                "host=a password=%s",
                "curl -d '{\"password\": \"%s\"}'",
                "tool --password \\\n  %s",
                "ALTER USER u PASSWORD E'%s'",
                "ALTER USER u PASSWORD $$%s$$",
                "PGPASSWORD=${PGPASSWORD:-%s} psql",
                "diset tpcc pg_superuserpass %s",
                "REDISCLI_AUTH=%s x",
                "Server=a;Pwd=%s;"
            })
    void aSecretInACommandIsHiddenAndCanBeGivenBack(String form) {
        String command = form.formatted("swordfish");
        String hidden = Secrets.hidden(command);
        assertThat(hidden).doesNotContain("swordfish").isEqualTo(Secrets.hidden(hidden));
        String name = Secrets.marks(hidden).keySet().iterator().next();
        assertThat(Secrets.filled(hidden, String.class, List.of(Map.entry(name, "swordfish"))))
                .isEqualTo(command);
        assertThatThrownBy(() -> Secrets.filled(hidden, String.class, List.of()))
                .hasMessageContaining("secret(\"" + name + "\", value)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "llm --max-tokens=4096 TOKENIZERS_PARALLELISM=false",
                "PGPASSWORD=$PW psql --password-file=pw",
                "password_encryption=scram-sha-256",
                "grep -c token=a words",
                "http://127.0.0.1:8080/a@b",
                "password authentication failed for user \"u\"",
                "tool --no-password mydb",
                "psql --password mydb",
                "opt --pass=inline --sort-key=name",
                "PWD=/srv/a",
                "mysql -P3306 -p db"
            })
    void ordinaryTextIsLeftAlone(String text) {
        assertThat(Secrets.hidden(text)).isEqualTo(text);
    }

    @Test
    void aWordOfAnArgvIsHiddenByTheOptionBeforeIt() {
        assertThat(Stream.of(
                                List.of("tool", "--token", "two short words"),
                                List.of("curl", "-u", "me:short", "x"),
                                List.of("mysql", "-pshort"))
                        .map(Secrets::hidden))
                .allSatisfy(
                        argv -> assertThat(argv.toString()).contains("‹secret:").doesNotContain("short"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--password '$x1fish'",
                "password 'it''s fish'",
                "--password='it'\\''s fish'",
                "postgres://me:a@b/fish@localhost/db"
            })
    void allOfAValueIsHidden(String text) {
        assertThat(Secrets.hidden(text)).doesNotContain("fish");
    }

    @Test
    void aProgramsInputIsReadAsACommand() {
        assertThat(Secrets.hiddenIn(
                                Program.of("cat").input("PGPASSWORD=inPut55\n").spec())
                        .toString())
                .contains("‹secret:PGPASSWORD:")
                .doesNotContain("inPut55");
    }

    @Test
    void theHomeIsMarkedAlsoAtTheEndOfAPath() {
        String home = System.getProperty("user.home");
        assertThat(Privacy.withHomeMark("cd %1$s && ls %1$sx %1$s.old %1$s".formatted(home)))
                .isEqualTo("cd ‹home› && ls %1$sx %1$s.old ‹home›".formatted(home));
    }
}
