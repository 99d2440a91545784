"""Changes a program where no builtin can be replaced. The names that it adds are among `BUILTINS`."""

import ast


def _call(name: str, argument: ast.expr) -> ast.expr:
    function = ast.copy_location(ast.Name(name, ast.Load()), argument)
    return ast.copy_location(ast.Call(function, [argument], []), argument)


def _widened(side: ast.expr, is_dtype: bool) -> ast.expr:
    """One side of a comparison, in which `int` equals the dtype of 64 bits."""
    if isinstance(side, ast.Tuple | ast.List):
        side.elts = [_widened(item, is_dtype) for item in side.elts]
    elif isinstance(side, ast.Constant) and is_dtype and side.value in ("int", "long", "l"):
        side.value = "int64"
    return _call("__wide__", side) if isinstance(side, ast.Name) and side.id == "int" else side


class Adapter(ast.NodeTransformer):
    """`int` stays the real one, since programs test for it. WebAssembly's 32 bits pass for 64."""

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            return node
        if node.attr == "maxsize" and isinstance(node.value, ast.Name) and node.value.id == "sys":
            return ast.copy_location(ast.Constant(2**63 - 1), node)
        return _call("__char__", node.value) if node.attr == "char" else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if (
            isinstance(node.op, ast.Mod)
            and isinstance(node.left, ast.Constant)
            and isinstance(node.left.value, str)
        ):
            function = ast.copy_location(ast.Name("__percent__", ast.Load()), node)
            return ast.copy_location(ast.Call(function, [node.left, node.right], []), node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        is_int = isinstance(node.func, ast.Name) and node.func.id == "int"
        if is_int and len(node.args) == 1 and not node.keywords and not isinstance(node.args[0], ast.Starred):
            node.args.insert(0, node.func)
            node.func = ast.copy_location(ast.Name("__call_int__", ast.Load()), node)
        return node

    def visit_MatchClass(self, node: ast.MatchClass) -> ast.AST:
        """`case float(x)` binds the whole subject only if the class is the real one."""
        self.generic_visit(node)
        if isinstance(node.cls, ast.Name) and node.cls.id == "float" and len(node.patterns) == 1:
            (inner,) = node.patterns
            if isinstance(inner, ast.MatchAs) and inner.name and not inner.pattern:
                node.patterns = []
                return ast.copy_location(ast.MatchAs(node, inner.name), node)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """In `type(x) is float` and `dtype.type is np.float32`, the right side only equals the real type."""
        self.generic_visit(node)
        sides = [node.left, *node.comparators]
        if all(isinstance(op, ast.Eq | ast.NotEq | ast.In | ast.NotIn) for op in node.ops):
            is_dtype = any(isinstance(side, ast.Attribute) and side.attr == "dtype" for side in sides)
            node.comparators = [_widened(side, is_dtype) for side in node.comparators]
            if isinstance(node.ops[0], ast.Eq | ast.NotEq):
                node.left = _widened(node.left, is_dtype)
        left = node.left.func if isinstance(node.left, ast.Call) else node.left
        if getattr(left, "id" if isinstance(node.left, ast.Call) else "attr", None) == "type":
            node.ops[0] = {ast.Is: ast.Eq(), ast.IsNot: ast.NotEq()}.get(type(node.ops[0]), node.ops[0])
        return node
