"""Why an update to a demand is not recorded."""

from lastro.core.errors import LastroError, Problem

UNKNOWN = Problem(
    "demand_not_found",
    en=("There is no demand {demand}.", "Run `lastro demand list`, with the same --db and --tenant."),
    pt=("Não existe a demanda {demand}.", "Rode `lastro demand list`, com os mesmos --db e --tenant."),
)
KEY_IN_USE = Problem(
    "demand_key_in_use",
    en=("Demand {demand} has this key, and asks for something else.", "Use another key, or clarify that demand."),
    pt=("A demanda {demand} tem esta chave, e pede outra coisa.", "Use outra chave, ou esclareça aquela demanda."),
)
NOT_YOURS = Problem(
    "demand_not_yours",
    en=("Demand {demand} is addressed to {to}, not to {role}.", "Run `lastro demand list --to {role}` to see yours."),
    pt=(
        "A demanda {demand} é para {to}, e não para {role}.",
        "Rode `lastro demand list --to {role}` para ver as suas.",
    ),
)
TAKEN = Problem(
    "demand_taken",
    en=(
        "Demand {demand} was already taken by {by}.",
        "If nobody is working on it, run `lastro demand release {demand} --as-role {to}`.",
    ),
    pt=(
        "A demanda {demand} já foi assumida por {by}.",
        "Se ninguém está trabalhando nela, rode `lastro demand release {demand} --as-role {to}`.",
    ),
)
NOT_TAKEN = Problem(
    "demand_not_taken",
    en=("Nobody has taken demand {demand}.", "Run `lastro demand take {demand} --as-role {to}` first."),
    pt=("Ninguém assumiu a demanda {demand}.", "Rode antes `lastro demand take {demand} --as-role {to}`."),
)
UNCLEAR = Problem(
    "demand_unclear",
    en=("Demand {demand} waits for its sender. {questions:sentences}", "The sender runs `lastro demand clarify`."),
    pt=("A demanda {demand} aguarda quem a enviou. {questions:sentences}", "Quem enviou roda `lastro demand clarify`."),
)
ANSWERED = Problem(
    "demand_answered",
    en=("Demand {demand} was already answered by {by}.", "Run `lastro demand show {demand}` to read the result."),
    pt=("A demanda {demand} já foi respondida por {by}.", "Rode `lastro demand show {demand}` para ler o resultado."),
)
WITHDRAWN = Problem(
    "demand_withdrawn",
    en=("Demand {demand} was withdrawn by {by}.", "Run `lastro demand list` to see what is open now."),
    pt=("A demanda {demand} foi retirada por {by}.", "Rode `lastro demand list` para ver o que está aberto."),
)
BLANK = Problem(
    "demand_blank",
    en=("The demand was not changed, because {option} is blank.", "Give it a text."),
    pt=("A demanda não foi alterada, porque {option} está em branco.", "Informe um texto."),
)
LONG_RECIPIENT = Problem(
    "demand_recipient_too_long",
    en=("A recipient's name has at most {most} characters.", "Name the role, and put the rest in the request."),
    pt=("O nome de um destinatário tem no máximo {most} caracteres.", "Informe o papel, e ponha o resto no pedido."),
)
NAMED_TWICE = Problem(
    "demand_file_named_twice",
    en=("Two different files are called {name}.", "Rename one, so that a citation can tell them apart."),
    pt=("Dois arquivos diferentes se chamam {name}.", "Renomeie um, para que uma citação possa distingui-los."),
)
FILE_CHANGED = Problem(
    "demand_file_changed",
    en=("{name} is not the file with which this update was prepared.", "Put it back, or write the update afresh."),
    pt=("{name} não é o arquivo com que esta atualização foi preparada.", "Reponha-o, ou refaça a atualização."),
)
NOT_SAVED = Problem(
    "demand_not_saved",
    en=(
        "The update to demand {demand} is not confirmed, so take it as not received. {cause}",
        "Save this as a file, and run `lastro demand apply FILE` once the store works: {update}",
    ),
    pt=(
        "A atualização da demanda {demand} não foi confirmada: considere-a não recebida. {cause}",
        "Salve isto num arquivo, e rode `lastro demand apply ARQUIVO` quando o banco funcionar: {update}",
    ),
    kind=LastroError,
)
