# Makes pg_dump's SQL fit a new cluster, by blanking what belongs to the one that it came from: owners, privileges,
# tablespaces, subscriptions and the database itself, but for its settings. Any other script passes unchanged. Line numbers are kept.
# Leaves in "quote" what will end the literal, name or function body that is open at the end of this text.
function scan(text,    at) {
    while (text != "") {
        if (quote != "") {
            if (!(at = index(text, quote))) return
            text = substr(text, at + length(quote))
            quote = ""
        } else {
            if (!match(text, /['"]|[$][A-Za-z_]*[$]|--/) || substr(text, RSTART, 2) == "--") return
            quote = substr(text, RSTART, RLENGTH)
            text = substr(text, RSTART + RLENGTH)
        }
    }
}
NR <= 3 && /^-- PostgreSQL database dump\r?$/ { dump = 1 }
!dump { print; next }

copying { copying = !/^\\\.\r?$/; print; next }
quote != "" { scan($0); print foreign ? "" : $0; next }
!/^\\/ { scan($0) }
/^COPY .* FROM stdin;\r?$/ { copying = 1 }

/^-- (Data for )?Name: .*; Type: / {
    entries++
    foreign = /; Type: (ACL|DEFAULT ACL|DATABASE|DATABASE PROPERTIES|POLICY|SUBSCRIPTION|USER MAPPING);/ ||
        /^-- Name: (DATABASE|POLICY|SUBSCRIPTION) .*; Type: COMMENT;/
}
# A psql from before August 2025 does not know these.
/^\\(un)?restrict / && !restricts { print ""; next }
/^CREATE SCHEMA "?public"?;\r?$/ { print "CREATE SCHEMA IF NOT EXISTS public;"; next }
foreign && /^ALTER DATABASE .* SET / && !/ SET "?(default_tablespace|temp_tablespaces)"? / {
    sub(/^ALTER DATABASE ("([^"]|"")*"|[^ ]+)/, "ALTER DATABASE postgres")
    print
    next
}
/^-- PostgreSQL database dump complete/ { complete = 1; foreign = 0 }

# The DROP statements of --clean come before the first entry. Servers before 17 have no transaction_timeout.
foreign || (!entries && /^(DROP|ALTER) /) || /^ALTER .* OWNER TO .*;\r?$/ ||
    /^SET (SESSION AUTHORIZATION|default_tablespace =|transaction_timeout =) / { print ""; next }
{ print }

END {
    if (dump && !complete) {
        print "The dump ends before its last line. Make it or copy it again." > "/dev/stderr"
        exit 1
    }
}
