# Sums up the listing of `llvm-cov show`, whose lines read "number|count|code", and fails below
# `floor` percent. A line of a SIMD kernel counts once, and is reached if any kernel reaches it.

function finish_file() {
    if (lines > 0)
        printf "%6.1f%% %5d of %4d  %s\n", 100 * reached / lines, reached, lines, file
    all_lines += lines
    all_reached += reached
    lines = reached = 0
}

/^\/.*:$/ {
    finish_file()
    file = $0
    sub(/.*\/src\//, "src/", file)
    sub(/:$/, "", file)
}

$1 ~ /^ *[0-9]+$/ && $2 ~ /[0-9]/ {
    lines++
    reached += $2 + 0 > 0
}

END {
    finish_file()
    percent = all_lines > 0 ? 100 * all_reached / all_lines : 0
    printf "%6.1f%% %5d of %4d  in all; each line is in %s\n", percent, all_reached, all_lines, FILENAME
    if (percent < floor) {
        print "that is below " floor "%"
        exit 1
    }
}
