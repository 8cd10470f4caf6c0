"""TypeDoc's JSON: a passage for each class, function, property and type."""

from collections.abc import Iterator
from typing import Any

from lastro.readers.documents.cutter import pieces, unique
from lastro.readers.documents.model import Document, Link, Passage

_Node = dict[str, Any]

_MODULE = 2
_KEYWORDS = {4: "namespace", 8: "enum", 32: "const", 64: "function", 128: "class", 256: "interface", 2097152: "type"}
_ID_TAGS = ("@semanticid", "@semantic-id")
_SHAPES = {
    "array": "{elementType}[]",
    "typeOperator": "{operator} {target}",
    "optional": "{elementType}?",
    "rest": "...{elementType}",
    "query": "typeof {queryType}",
    "indexedAccess": "{objectType}[{indexType}]",
    "conditional": "{checkType} extends {extendsType} ? {trueType} : {falseType}",
    "mapped": "{{ [{parameter} in {parameterType}]: {templateType} }}",
    "namedTupleMember": "{name}: {element}",
}


def is_typedoc(root: Any) -> bool:
    return isinstance(root, dict) and root.get("kind") in (0, 1) and "name" in root and "children" in root


def read_typedoc(project: _Node) -> Document:
    """A symbol's semantic id is that of its `@semanticId` tag, else its name within the module: `Permit.renew`."""
    symbols = list(_symbols(project, (), ""))
    ids = {node.get("id"): semantic_id for node, _, semantic_id in symbols}
    passages = [Passage(text, "readme") for text in pieces(_words(project.get("readme", []))) if text]
    for node, path, semantic_id in symbols:
        targets = (ids.get(target) for target in _targets({**node, "children": ()}))
        links = tuple(Link("symbol", target) for target in dict.fromkeys(targets) if target and target != semantic_id)
        passages += [
            Passage(text, f"symbol {'.'.join(path)}", headings=path, semantic_id=semantic_id, links=links)
            for text in pieces("\n".join(dict.fromkeys(filter(None, _description(node)))))
        ]
    return Document(str(project["name"]), unique(passages), edition=project.get("packageVersion"))


def _symbols(parent: _Node, path: tuple[str, ...], prefix: str) -> Iterator[tuple[_Node, tuple[str, ...], str]]:
    for node in parent.get("children", ()):
        comments = (each.get("comment", {}) for each in (node, *_signatures(node)))
        tags = (tag for comment in comments for tag in comment.get("blockTags", ()) if tag["tag"].lower() in _ID_TAGS)
        semantic_id = next((_words(tag["content"]).strip("`") for tag in tags), prefix + node["name"])
        yield node, (*path, node["name"]), semantic_id
        yield from _symbols(node, (*path, node["name"]), "" if node.get("kind") == _MODULE else f"{semantic_id}.")


def _signatures(node: _Node) -> list[_Node]:
    return [*node.get("signatures", ()), *(node[key] for key in ("getSignature", "setSignature") if key in node)]


def _description(node: _Node) -> Iterator[str]:
    keyword = _KEYWORDS.get(node.get("kind", 0), "")
    if not _signatures(node):
        yield f"{keyword} {_member(node)}".strip()
    yield from _comment(node)
    for signature in _signatures(node):
        yield f"{keyword} {node['name']}{_call(signature, ': ')}".strip()
        yield from _comment(signature)
    for part in _commented_parts([node.get("type"), *(each.get("parameters") for each in _signatures(node))]):
        yield f"{part['name']}: {' '.join(_comment(part)).strip()}"


def _commented_parts(value: Any) -> Iterator[_Node]:
    """The parameters and fields, at any depth, that have a comment of their own."""
    if isinstance(value, dict) and "comment" in value:
        yield value
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _commented_parts(child)


def _targets(value: Any) -> Iterator[int]:
    if isinstance(value, dict) and isinstance(value.get("target"), int):
        yield value["target"]
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _targets(child)


def _comment(node: _Node) -> Iterator[str]:
    comment = node.get("comment", {})
    yield _words(comment.get("summary", ())) or comment.get("shortText", "")
    yield from (f"{tag['tag']} {_words(tag['content'])}" for tag in comment.get("blockTags", ()))


def _words(parts: Any) -> str:
    return parts.strip() if isinstance(parts, str) else "".join(part.get("text", "") for part in parts).strip()


def _member(node: _Node) -> str:
    flags = node.get("flags", {})
    name = "..." * bool(flags.get("isRest")) + str(node["name"]) + "?" * bool(flags.get("isOptional"))
    return f"{name}: {_type(node['type'])}" if "type" in node else name


def _call(signature: _Node, arrow: str) -> str:
    return f"({', '.join(map(_member, signature.get('parameters', ())))}){arrow}{_type(signature.get('type', 'void'))}"


def _type(node: Any) -> str:
    if not isinstance(node, dict):
        return str(node)
    kind = node.get("type", "")
    if kind in _SHAPES:
        return _SHAPES[kind].format_map({key: _type(each) for key, each in node.items()})
    if kind in ("union", "intersection"):
        return (" | " if kind == "union" else " & ").join(map(_type, node["types"]))
    if kind == "tuple":
        return f"[{', '.join(map(_type, node.get('elements', ())))}]"
    if kind == "literal":
        return (
            f'"{node["value"]}"'
            if isinstance(node["value"], str)
            else str(node["value"]).lower().replace("none", "null")
        )
    if kind == "reflection":
        declaration = node.get("declaration", {})
        calls = [_call(each, " => ") for each in declaration.get("signatures", ())]
        return calls[0] if calls else f"{{ {'; '.join(map(_member, declaration.get('children', ())))} }}"
    arguments = ", ".join(map(_type, node.get("typeArguments", ())))
    return str(node.get("name", kind)) + (f"<{arguments}>" if arguments else "")
