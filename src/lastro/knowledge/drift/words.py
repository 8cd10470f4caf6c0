"""What drift is called. It imports little, since listing alerts needs its words."""

from lastro.core.wording import Wording

CHANGES = {
    name: Wording(f"drift.{name}", en=english, pt=portuguese)
    for name, english, portuguese in (
        (
            "renamed",
            "{operation}: {old} in {left} is {new} in {right} ({basis}).",
            "{operation}: {old} em {left} é {new} em {right} ({basis}).",
        ),
        (
            "removed",
            "{operation}: {old} is in {left}, and not in {right}.",
            "{operation}: {old} está em {left}, e não em {right}.",
        ),
        (
            "added",
            "{operation}: {new} is in {right}, and not in {left}.",
            "{operation}: {new} está em {right}, e não em {left}.",
        ),
        (
            "changed",
            "{operation}: {name} is {old} in {left}, and {new} in {right}.",
            "{operation}: {name} é {old} em {left}, e {new} em {right}.",
        ),
        (
            "operation_removed",
            "{operation} is in {left}, and not in {right}.",
            "{operation} está em {left}, e não em {right}.",
        ),
        (
            "operation_added",
            "{operation} is in {right}, and not in {left}.",
            "{operation} está em {right}, e não em {left}.",
        ),
    )
}
TERMS = {
    name: Wording(f"drift.term.{name}", en=english, pt=portuguese)()
    for name, english, portuguese in (
        ("spelling", "the same letters", "as mesmas letras"),
        ("position", "the same place in the path", "o mesmo lugar no caminho"),
        ("description", "probably: the same description", "provavelmente: a mesma descrição"),
        ("name", "probably: a like name and type", "provavelmente: nome e tipo parecidos"),
        ("word", "perhaps: the names share a word", "talvez: os nomes têm uma palavra em comum"),
        ("elimination", "perhaps: nothing else could be it", "talvez: nada mais poderia ser"),
        ("required", "required", "obrigatório"),
        ("optional", "optional", "opcional"),
    )
}
IN_REPLY = Wording("drift.in_reply", en="{operation}, reply", pt="{operation}, resposta")
SIDE = Wording("drift.side", en="{source}, {locator}: {quote}", pt="{source}, {locator}: {quote}")
ALERT = Wording("drift.alert", en="{what} [{left}] [{right}]", pt="{what} [{left}] [{right}]")
ALONE = Wording(
    "drift.alone",
    en="{name} shares no operation with the others, so nothing in it was compared. Give both the same semantic id.",
    pt="{name} não tem operação em comum com os demais, e nada dele foi comparado. Dê a ambos o mesmo id semântico.",
)
