# Prints the options of a dump's CREATE DATABASE that decide how text is stored and compared, unless they are a new cluster's.
/^CREATE DATABASE .* WITH TEMPLATE = template0 / {
    sub(/^.* WITH TEMPLATE = template0 /, "")
    sub(/( TABLESPACE = .*)?;\r?$/, "")
    sub(/ LOCALE_PROVIDER = libc/, "")
    gsub(/ (OID|STRATEGY|COLLATION_VERSION) = [^ ]*/, "")
    if ($0 != "ENCODING = 'UTF8' LOCALE = 'C'" && $0 ~ /^( ?[A-Z_]+ = '[^']*'| ?LOCALE_PROVIDER = [a-z]+)+$/) print "options: " $0
    exit
}
(/^-- (Data for )?Name: .*; Type: / && !/; Type: DATABASE;/) || NR > 1000 { exit }
