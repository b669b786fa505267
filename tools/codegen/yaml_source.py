"""YAML values that know their line, with typed access that refuses what does not fit."""

import re
from collections.abc import Collection
from pathlib import Path

import yaml

from .errors import InputError, Location, unknown

_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


class Node:
    def __init__(self, node: yaml.Node, file: str, key: str) -> None:
        self._node = node
        self._key = key
        self.location = Location(file, node.start_mark.line + 1)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self._node, yaml.MappingNode)

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.location)

    def text(self) -> str:
        if not isinstance(self._node, yaml.ScalarNode) or not self._node.value.strip():
            raise self.error(f"{self._key} needs a single value")
        return str(self._node.value).strip()

    def identifier(self) -> str:
        if not _IDENTIFIER.fullmatch(self.text()):
            raise self.error(f"{self._key} must be an identifier, got '{self.text()}'")
        return self.text()

    def flag(self) -> bool:
        if self.text().lower() not in _FLAGS:
            raise self.error(f"{self._key} must be True or False, got '{self.text()}'")
        return _FLAGS[self.text().lower()]

    def choice(self, valid: Collection[str]) -> str:
        if self.text() not in valid:
            raise self.error(unknown(f"value of {self._key}", self.text(), valid))
        return self.text()

    def items(self) -> list["Node"]:
        if not isinstance(self._node, yaml.SequenceNode):
            raise self.error(f"{self._key} must be a list, each item starting with '- '")
        return [self._child(item, f"an item of {self._key}") for item in self._node.value]

    def words(self, valid: Collection[str]) -> list[str]:
        """The items of a list, or of a text with commas."""
        if isinstance(self._node, yaml.SequenceNode):
            words = [item.text() for item in self.items()]
        else:
            words = [word.strip() for word in self.text().split(",")]
        for word in words:
            if word not in valid:
                raise self.error(unknown(f"value of {self._key}", word, valid))
        return words

    def mapping(self, valid: Collection[str] | None = None) -> dict[str, "Node"]:
        """The entries by key. `A, B: x` stands for `A: x` and `B: x`."""
        if not self.is_mapping:
            raise self.error(f"{self._key} must be a mapping of 'key: value' pairs")
        entries: dict[str, Node] = {}
        for raw_key, value in self._node.value:
            key_node = self._child(raw_key, "a key")
            for key in (word.strip() for word in key_node.text().split(",")):
                if valid is not None and key not in valid:
                    raise key_node.error(unknown("key", key, valid))
                if not _IDENTIFIER.fullmatch(key):
                    raise key_node.error(f"the key '{key}' must be an identifier")
                if key in entries:
                    first = entries[key].location.line
                    raise key_node.error(f"duplicate key '{key}', first given on line {first}")
                entries[key] = self._child(value, f"'{key}'")
        return entries

    def has(self, key: str) -> bool:
        return self.is_mapping and any(k.value == key for k, _ in self._node.value)

    def peek(self, key: str) -> str:
        """The text under `key` if there is one, without any check of the other entries."""
        pairs = self._node.value if self.is_mapping else []
        texts = (v.value for k, v in pairs if k.value == key and isinstance(v, yaml.ScalarNode))
        return next(texts, "")

    def _child(self, node: yaml.Node, key: str) -> "Node":
        return Node(node, self.location.file, key)


def read_entries(path: Path) -> list[Node]:
    """The items of the list that is the whole file."""
    file = str(path)
    try:
        root = yaml.compose(path.read_bytes(), Loader=yaml.SafeLoader)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"invalid YAML: {error.problem}", Location(file, line)) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"invalid YAML: {error}".splitlines()[0], Location(file, 1)) from None
    if root is None:
        raise InputError("the file declares no operator", Location(file, 1))
    return Node(root, file, "the file").items()
