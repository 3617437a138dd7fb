"""Walks a node tree upstream, through groups, reroutes and muted nodes."""

from dataclasses import dataclass
from typing import Any

LONGEST_DETOUR = 1000


def with_identifier(sockets: Any, socket: Any) -> Any:
    return next((s for s in sockets if s.identifier == socket.identifier), None)


@dataclass(frozen=True)
class Node:
    """As seen from one of its outputs."""

    node: Any
    output: Any = None
    groups: tuple[Any, ...] = ()  # the group nodes around it

    @property
    def kind(self) -> str:
        return str(self.node.bl_idname).removeprefix("ShaderNode")

    @property
    def title(self) -> str:
        return f"the {self.node.bl_label} node"

    def input(self, *names: str | int) -> "Input":
        """The first that exists, since the names differ among Blender's versions."""
        shown = [socket for socket in self.node.inputs if socket.enabled]
        for name in names:
            for index, socket in enumerate(shown):
                if name in (index, socket.name):
                    return Input(socket, self.groups)
        return Input(None, self.groups)


@dataclass(frozen=True)
class Input:
    socket: Any  # None if the node has no such input
    groups: tuple[Any, ...]

    def step(self) -> "Input | Node | None":
        """What lies one link upstream."""
        links = self.socket.links if self.socket and self.socket.is_linked else ()
        link = next((k for k in links if k.is_valid and not k.is_muted), None)
        if not link:
            return None
        node, output, groups = link.from_node, link.from_socket, self.groups
        if node.mute:
            inner = [
                k.from_socket for k in node.internal_links if k.to_socket == output
            ]
            return Input(inner[0], groups) if inner and inner[0].is_linked else None
        if node.type == "REROUTE":
            return Input(node.inputs[0], groups) if node.inputs[0].is_linked else None
        if node.type == "GROUP_INPUT" and groups:
            return Input(with_identifier(groups[-1].inputs, output), groups[:-1])
        if node.type == "GROUP" and node.node_tree:
            for end in node.node_tree.nodes:
                if end.type == "GROUP_OUTPUT" and end.is_active_output:
                    return Input(with_identifier(end.inputs, output), (*groups, node))
        return Node(node, output, groups)

    def source(self) -> "Input | Node":
        """The node that feeds it, or else the input whose own value counts."""
        at = self
        for _ in range(LONGEST_DETOUR):
            upstream = at.step()
            if not isinstance(upstream, Input):
                return upstream or at
            at = upstream
        return at

    def node(self) -> Node | None:
        source = self.source()
        return source if isinstance(source, Node) else None


def output_of(owner: Any) -> Node | None:
    """Of a material, a light or a world."""
    tree = owner.node_tree if getattr(owner, "use_nodes", True) else None
    node = tree and tree.get_output_node("CYCLES")
    return Node(node) if node else None
