/* query's rows as CSV and as objects. */
#include "cli/expect.h"

Test(rows, csv_has_a_header_and_tells_null_from_text)
{
    given("r.jsonl", "{\"a\":null,\"u\":{\"b\":\"\"},\"c\":[1,\"x\"]}\n{\"a\":-1e5,\"u\":{\"b\":"
                     "\"null\"},\"c\":true}");
    expect("jtape query --csv -e '$.a' -e '$.u.b' -e 'c, \"d\"=$.c' r.jsonl", 0,
           "a,u.b,\"c, \"\"d\"\"\"\r\n,\"\",\"[1,\"\"x\"\"]\"\r\n-1e5,null,true\r\n", "");
    expect("jtape query --csv -e '$.a' r.jsonl", 0, "a\r\n\"\"\r\n-1e5\r\n", "");
    expect("jtape query --csv -e '$.a' --where '@.z' r.jsonl", 1, "a\r\n", "");
}

Test(rows, a_formula_stays_text_unless_exact_cells_are_asked_for)
{
    given("f", "[\"=1+1\",\" @A1\",\"+49 "
               "30\",\"-2+3\",\"\\t=x\",\"\xEF\xBC\x9D\",\"-2.5\",\"a=b\",-Infinity]");
    expect("jtape query --csv --allow-nan-inf --each '' -e '=h=$' f | tr -d '\\r'", 0,
           "\"'=h\"\n\"'=1+1\"\n\"' @A1\"\n\"'+49 "
           "30\"\n\"'-2+3\"\n\"'\t=x\"\n\"'\xEF\xBC\x9D\"\n-2.5\na=b\n\"'-Infinity\"\n",
           "");
    expect("jtape query --csv --exact-cells -e 'x=$[0]' --allow-nan-inf f", 0, "x\r\n=1+1\r\n", "");
}

Test(rows, python_reads_awkward_text_back)
{
    given("check.py", "import csv, itertools, json, subprocess\n"
                      "bits = ['', 'a', ',', '\"', '\\n', '\\r', '\\t', ' ', ';', '\\\\', '=', "
                      "'\\u00e9', '\\u2028']\n"
                      "rows = [[a + b, c] for a, b, c in itertools.product(bits, repeat=3)]\n"
                      "text = ''.join(json.dumps(row) + '\\n' for row in rows).encode()\n"
                      "with open('out', 'wb') as out:\n"
                      "    subprocess.run('jtape query --lines --csv --exact-cells -e p=$[0] -e "
                      "q=$[1]'.split(),\n"
                      "                   input=text, stdout=out, check=True)\n"
                      "with open('out', newline='', encoding='utf-8') as out:\n"
                      "    print(list(csv.reader(out, strict=True)) == [['p', 'q']] + rows)\n");
    expect("python3 check.py", 0, "True\n", "");
}

Test(rows, objects_have_the_columns_names)
{
    given("r", "{\"a\":1.0,\"u\":{\"b\":[2,3]}}");
    expect("jtape query --objects -e '$.a' -e 'q\"=$.u.b[*]' -e '$.u.b[?@==2]' r", 0,
           "{\"a\":1.0,\"q\\\"\":[2,3],\"u.b[?@==2]\":[2]}\n", "");
    expect("jtape query --objects -e '$.a' -e 'a=$.u' r", 2, "", "*two columns are named 'a'*");
    expect("jtape query --csv '$.a' r", 2, "", "*give their columns with -e\n");
}
