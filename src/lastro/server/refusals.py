"""What the server itself turns away, before any service is called."""

from lastro.core.errors import LastroError, Problem

UNAUTHENTICATED = Problem(
    "unauthenticated",
    en=("This needs a valid credential.", "Sign in, or send `Authorization: Bearer TOKEN` from `lastro token create`."),
    pt=("Isto exige uma credencial válida.", "Entre, ou envie `Authorization: Bearer TOKEN` de `lastro token create`."),
)
FORBIDDEN = Problem(
    "forbidden",
    en=("Your roles ({roles}) lack the permission `{permission}`.", "Ask the operator for a role that has it."),
    pt=("Seus papéis ({roles}) não têm a permissão `{permission}`.", "Peça ao operador um papel que a tenha."),
)
ROLE_NOT_HELD = Problem(
    "role_not_held",
    en=("This is for the role {roles}, which you do not hold.", "Leave it to someone who does, or ask the operator."),
    pt=("Isto cabe ao papel {roles}, que você não tem.", "Deixe para quem o tem, ou peça-o ao operador."),
)
FORGED = Problem(
    "csrf",
    en=("This change did not come from a current page of the console.", "Reload the page and try again."),
    pt=("Esta alteração não veio de uma página atual do console.", "Recarregue a página e tente de novo."),
)
WRONG_HOST = Problem(
    "host_refused",
    en=("This server does not answer under that name.", "The operator can set `url` or `hosts` in lastro.toml."),
    pt=("Este servidor não atende por esse nome.", "O operador pode definir `url` ou `hosts` no lastro.toml."),
)
UNDECLARED_TENANT = Problem(
    "tenant_undeclared",
    en=(
        "lastro.toml does not declare the tenant {tenant}.",
        "Add [tenants.{tenant}], or give --tenant one of {known}.",
    ),
    pt=("O lastro.toml não declara o tenant {tenant}.", "Inclua [tenants.{tenant}], ou use --tenant com {known}."),
)
TOO_LARGE = Problem(
    "request_too_large",
    en=("The request is larger than {kilobytes:number} kB.", "Send less at a time, or ask for a higher limit."),
    pt=("A requisição passa de {kilobytes:number} kB.", "Envie menos de cada vez, ou peça um limite maior."),
)
TOO_MANY = Problem(
    "too_many_requests",
    en=("There were too many attempts.", "Try again in {seconds} seconds."),
    pt=("Houve tentativas demais.", "Tente de novo em {seconds} segundos."),
)
WRONG_PASSWORD = Problem(
    "sign_in_failed",
    en=("The name or the password is wrong.", "Try again, or ask the operator for a sign-in link."),
    pt=("O nome ou a senha não confere.", "Tente de novo, ou peça ao operador um link de acesso."),
)
PASSWORDS_DIFFER = Problem(
    "passwords_differ",
    en=("The two passwords differ.", "Type the same one twice."),
    pt=("As duas senhas são diferentes.", "Digite a mesma duas vezes."),
)
NOT_A_USER = Problem(
    "not_a_user",
    en=("A token has no account.", "Sign in as a user."),
    pt=("Um token não tem conta.", "Entre como usuário."),
)
SPENT_LINK = Problem(
    "link_spent",
    en=("This link was already used or has expired.", "Sign in with your password, or ask for a new link."),
    pt=("Este link já foi usado ou expirou.", "Entre com a sua senha, ou peça um novo link."),
)
NO_ROUTE = Problem(
    "not_found",
    en=("There is nothing at this address.", "Check it for a typing mistake."),
    pt=("Não há nada neste endereço.", "Confira se ele foi digitado corretamente."),
)
WRONG_METHOD = Problem(
    "method_not_allowed",
    en=("This address does not take that method.", "See the Allow header, or /openapi.json."),
    pt=("Este endereço não aceita esse método.", "Veja o cabeçalho Allow, ou /openapi.json."),
)
MALFORMED = Problem(
    "request_invalid",
    en=("The request cannot be read: {problems}.", "Mend it and send it again. /openapi.json describes the API."),
    pt=("Não foi possível ler a requisição: {problems}.", "Corrija-a e envie de novo. /openapi.json descreve a API."),
)
FAILED = Problem(
    "server_failed",
    en=("The server could not do this.", "Try again. If it goes on, the operator will find {trace} in the log."),
    pt=("O servidor não conseguiu fazer isto.", "Tente de novo. Se persistir, o operador achará {trace} no log."),
    kind=LastroError,
)
