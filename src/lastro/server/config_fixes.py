"""What to do about a value in `lastro.toml` that cannot be used."""

from pydantic_core import ErrorDetails

from lastro.core.wording import Reason, Wording

_FIXES = {
    name: Wording(f"config.fix.{name}", english, portuguese)
    for name, english, portuguese in (
        (
            "url",
            "Write http(s)://HOST/PATH, with no user or password.",
            "Escreva http(s)://HOST/CAMINHO, sem usuário nem senha.",
        ),
        ("ascii", "Write it in ASCII, with %20 for a space.", "Escreva em ASCII, com %20 no lugar de espaço."),
        (
            "origin",
            "Give the server a host of its own, with no path, as in https://lastro.example.com.",
            "Dê ao servidor um host próprio, sem caminho, como https://lastro.example.com.",
        ),
        (
            "variable",
            "Give the name of an environment variable, in capitals, and not the secret itself.",
            "Informe o nome de uma variável de ambiente, em maiúsculas, e não o próprio segredo.",
        ),
        ("unset", "Set the environment variable {name}.", "Defina a variável de ambiente {name}."),
        ("path", "There is nothing at {path}.", "Não há nada em {path}."),
        (
            "network",
            "Write an address or a network, as in 10.0.0.0/8.",
            "Escreva um endereço ou uma rede, como 10.0.0.0/8.",
        ),
        ("event", "Name one of {events}, or several with *.", "Informe um destes: {events}; ou vários, com *."),
        (
            "sender",
            "Write one address, as in Lastro <lastro@example.com>.",
            "Escreva um só endereço, como Lastro <lastro@example.com>.",
        ),
        (
            "tenant",
            "Name a tenant with letters, digits, dots and dashes.",
            "Use letras, dígitos, pontos e hifens no nome do tenant.",
        ),
        (
            "login",
            "Give both `user` and `password_env`, or neither.",
            "Informe `user` e `password_env`, ou nenhum dos dois.",
        ),
        (
            "clear",
            'A password would travel in the clear: set `security` to "starttls" or "tls".',
            'A senha trafegaria em claro: defina `security` como "starttls" ou "tls".',
        ),
        (
            "secret",
            "Put a secret of {size} bytes or more in {name}.",
            "Ponha em {name} um segredo de {size} bytes ou mais.",
        ),
        (
            "base64",
            "After whsec_, the secret in {name} must be base64.",
            "Depois de whsec_, o segredo em {name} deve estar em base64.",
        ),
        ("webhooks", "Give each webhook its own `name`.", "Dê a cada webhook o seu próprio `name`."),
        # The rest are called as pydantic calls the fault.
        ("greater_than", "Give a number greater than {gt}.", "Informe um número maior que {gt}."),
        (
            "greater_than_equal",
            "Give a number greater than or equal to {ge}.",
            "Informe um número maior ou igual a {ge}.",
        ),
        ("less_than", "Give a number less than {lt}.", "Informe um número menor que {lt}."),
        ("less_than_equal", "Give a number less than or equal to {le}.", "Informe um número menor ou igual a {le}."),
        ("literal_error", "Write one of {expected}.", "Escreva um destes: {expected}."),
        ("string_pattern_mismatch", "Write it in the form {pattern}.", "Escreva na forma {pattern}."),
        ("string", "Write a text, in quotes.", "Escreva um texto, entre aspas."),
        ("int", "Write a whole number, without quotes.", "Escreva um número inteiro, sem aspas."),
        ("float", "Write a number, as in 12.5.", "Escreva um número, como 12.5."),
        ("bool", "Write true or false.", "Escreva true ou false."),
        ("list", "Write a list, in [ ].", "Escreva uma lista, entre [ ]."),
        ("dict", "Make it a [table], which is a dictionary of keys.", "Escreva uma [tabela], com as suas chaves."),
        ("other", "Mend it: {cause}.", "Corrija o valor. O motivo: {cause}."),
    )
}
_ALIKE = {"tuple": "list", "model": "dict", "dataclass": "dict", "decimal": "float", "path": "string"}


def unfit(fix: str, /, **values: object) -> ValueError:
    """For a validator to raise."""
    return ValueError(_FIXES[fix](**values))


def fix_for(error: ErrorDetails) -> Reason:
    """A check that a flow or a library words itself is quoted, in both languages if it raised a `Reason`."""
    details, (kind, _, fault) = error.get("ctx", {}), error["type"].rpartition("_")
    for said in getattr(details.get("error"), "args", ()):
        if isinstance(said, Reason):
            return said if said.code.startswith("config.fix.") else _FIXES["other"](cause=said)
    name = _ALIKE.get(kind, kind) if fault in ("type", "parsing") else error["type"]
    if name in _FIXES:
        return _FIXES[name](
            **{key: str(value).replace("' or '", "', '") for key, value in details.items() if key != "error"}
        )
    return _FIXES["other"](cause=error["msg"].removeprefix("Value error, ").rstrip("."))
