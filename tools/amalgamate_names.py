"""What tools/amalgamate needs to know of C: the names that a file declares, and where they stand.

It reads text that has not been preprocessed, so it relies on three habits of the sources: each
branch of an #if balances its brackets, macros that stand in declarations are in capitals, and
JT_ALWAYS_INLINE and its public twin alone hide `static`.
"""

import re
from typing import NamedTuple

COMMENT = r"/\*.*?\*/|//[^\n]*"
LITERAL = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
WORD = r"\.?\d[\w.]*|\w+|->|##|\S"
DIRECTIVE = rf"^[ \t]*#(?:\\\n|{COMMENT}|{LITERAL}|[^\n])*"
TOKEN = re.compile(rf"{COMMENT}|({LITERAL}|{WORD})", re.S)
TOKEN_OR_DIRECTIVE = re.compile(rf"{COMMENT}|({DIRECTIVE}|{LITERAL}|{WORD})", re.S | re.M)

CLOSER = {"(": ")", "[": "]", "{": "}"}
TAG_WORDS = {"struct", "union", "enum"}
PRIVATE_WORDS = {"static", "typedef", "JT_ALWAYS_INLINE", "JT_ALWAYS_INLINE_"}
ATTRIBUTES = {"__attribute__", "_Alignas", "_Atomic", "_Static_assert", "_Pragma", "__asm__"}


class Token(NamedTuple):
    text: str
    start: int
    conditional: bool  # under an #if other than the include guard


class Name(NamedTuple):
    text: str
    start: int  # of its declaration
    conditional: bool
    external: bool
    is_tag: bool = False


def guard_of(text):
    """A header's include guard, or None."""
    found = re.search(r"^#ifndef (\w+_H)\n#define \1$", text, re.M)
    return found and found[1]


def code_tokens(text):
    """All but comments and directives."""
    depth = -1 if guard_of(text) else 0
    tokens = []
    for found in TOKEN_OR_DIRECTIVE.finditer(text):
        token = found[1]
        if token and token.lstrip().startswith("#") and token != "##":
            depth += bool(re.match(r"\s*#\s*if", token)) - bool(re.match(r"\s*#\s*endif", token))
        elif token:
            tokens.append(Token(token, found.start(), depth > 0))
    return tokens


def past_group(tokens, i):
    """The place after the bracket that closes the one at i."""
    depth = 0
    while True:
        depth += (tokens[i].text in CLOSER) - (tokens[i].text in CLOSER.values())
        i += 1
        if depth == 0:
            return i


def enumerators(tokens, brace):
    i, end = brace + 1, past_group(tokens, brace) - 1
    while i < end:
        if tokens[i - 1].text in "{," and tokens[i + 1].text != "(":
            yield Name(*tokens[i], external=False)
        i = past_group(tokens, i) if tokens[i].text in CLOSER else i + 1


def ends_a_name(tokens, i):
    """Whether what stands at i can only follow the name in a declarator."""
    while tokens[i].text == "__attribute__":
        i = past_group(tokens, i + 1)
    if tokens[i].text == "(":
        return tokens[i + 1].text != "*"
    return tokens[i].text in ("[", "=", ";", ",")


def read_declaration(tokens, i, names):
    """Adds the names that the declaration at i brings in, and returns where the next starts."""
    first = tokens[i]
    external = True
    named = False  # whether the present declarator has shown its name
    initialised = False

    def add(token):
        nonlocal named
        names.append(Name(token.text, first.start, first.conditional, external))
        named = True

    while True:
        token = tokens[i]
        word, after = token.text, tokens[i + 1].text
        if word in (";", ""):
            return i + 1
        if word == "{" and not initialised:  # a function's body
            return past_group(tokens, i)
        if word in PRIVATE_WORDS:
            external = False
        elif word in ",=":
            initialised = word == "="
            named = initialised
        elif word in TAG_WORDS and not named:
            if after != "{":
                i += 1
                if tokens[i + 1].text == "{":
                    names.append(Name(*tokens[i], external=False, is_tag=True))
            if tokens[i + 1].text == "{":
                if word == "enum":
                    names.extend(enumerators(tokens, i + 1))
                i = past_group(tokens, i + 1) - 1
        elif word in ATTRIBUTES and after == "(":
            i = past_group(tokens, i + 1) - 1
        elif word.isupper() and after == "(" and token is first:  # a macro that declares things
            return past_group(tokens, i + 1)
        elif word == "(" and after == "*" and not named:  # (*name)(...)
            add(next(t for t in tokens[i + 2 :] if t.text not in ("*", "const")))
        elif word.isidentifier() and not named and ends_a_name(tokens, i + 1):
            add(token)
        i = past_group(tokens, i) if word in CLOSER else i + 1


def declared_names(text):
    """Every name that the text declares at file scope, but for macros."""
    tokens = code_tokens(text.replace('extern "C" {', " " * 12))
    end = len(tokens)
    tokens += [Token("", len(text), False)] * 3
    names, i = [], 0
    while i < end:
        i = i + 1 if tokens[i].text == "}" else read_declaration(tokens, i, names)
    return names


def rename(text, new_names):
    """Replaces the names, but not members that are spelled like them, nor comments or strings."""
    tokens = [found for found in TOKEN.finditer(text) if found[1]]
    words = [found[1] for found in tokens] + ["", ""]
    pieces, copied = [], 0
    holds_members = [False]  # for each open bracket
    for i, found in enumerate(tokens):
        word = words[i]
        if word in CLOSER:
            tagged = words[i - 1] in ("struct", "union") or words[i - 2] in ("struct", "union")
            holds_members.append(word == "{" and tagged)
        elif word in CLOSER.values():
            holds_members.pop()
        elif word in new_names and words[i - 1] not in (".", "->"):
            is_member = holds_members[-1] and words[i + 1] in (";", ",", "[", ":")
            is_pointer_member = words[i - 2 : i] == ["(", "*"] and holds_members[-2]
            if not is_member and not is_pointer_member:
                pieces += [text[copied : found.start()], new_names[word]]
                copied = found.end()
    return "".join(pieces) + text[copied:]


def make_static(text, public):
    """Gives internal linkage to all that the text declares, unless it is public or the system's."""
    own = (n for n in declared_names(text) if n.external and n.text.lower().startswith("jt_"))
    starts = {n.start for n in own if n.text not in public}
    for start in sorted(starts, reverse=True):
        text = text[:start] + "static " + text[start:].removeprefix("extern ")
    text = text.replace(' __attribute__((visibility("hidden")))', "")

    # A macro that declares a function for each kernel: `jt_index_fn jt_index_##name;`
    def in_macro(macro):
        declaration = r"(?<=[);\n])( *)((?:\w+[ *]+)+jt_\w*##\w+[^;]*;)"
        return re.sub(declaration, r"\1static \2", macro[0]) if "{" not in macro[0] else macro[0]

    return re.sub(r"^#define \w+\((?:\\\n|.)*;$", in_macro, text, flags=re.M)
