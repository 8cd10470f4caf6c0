"""What the terminal and the console call each figure."""

from lastro.core.wording import Wording
from lastro.reports import labels

LABELS = labels(
    "metrics",
    [
        ("cases", "Cases", "Casos"),
        ("role", "Role", "Papel"),
        ("finished_with_no_person", "Finished with no person", "Concluídos sem intervenção"),
        ("declared_partial", "Declared partial", "Parciais declarados"),
        ("overruled_by_a_person", "Overruled by a person", "Alterados por uma pessoa"),
        ("disputed_by_a_specialist", "Disputed by a specialist", "Contestados por especialista"),
        ("cost_a_case", "Model cost a case", "Custo de modelo por caso"),
        ("accepted_first_time", "Accepted first time", "Aceito de primeira"),
        ("claims_without_evidence", "Claims without evidence", "Afirmações sem evidência"),
        ("deliveries_without_citation", "Citing nothing", "Entregas sem citação"),
        ("rounds", "Rounds", "Rodadas"),
        ("failed_calls", "Failed calls", "Chamadas com erro"),
        ("seconds_a_call", "Time a call", "Tempo por chamada"),
        ("cost_a_call", "Cost a call", "Custo por chamada"),
        ("approvals", "Approvals", "Aprovações"),
        ("granted", "Granted", "Concedidas"),
        ("seconds_to_decide", "Time to decide", "Tempo até decidir"),
        ("conflicts", "Recurring conflicts", "Conflitos recorrentes"),
        ("rule", "ambiguous rule", "regra ambígua"),
        ("evidence", "different evidence", "evidência distinta"),
        ("goals", "goals in conflict", "objetivos em conflito"),
        ("error", "one side's error", "erro de uma das partes"),
        ("objection", "work sent back", "trabalho devolvido"),
        ("day", "Day", "Dia"),
        ("week", "Week of", "Semana de"),
        ("month", "Month from", "Mês desde"),
    ],
)
MEND_THE_RULE = Wording(
    "metrics.mend_the_rule",
    en="A conflict that recurs points at an ambiguous rule. Mend the rule at its source.",
    pt="Um conflito que se repete indica regra ambígua. Corrija a regra na origem.",
)
NO_CASES = Wording("metrics.no_cases", en="No data: no case was opened.", pt="Sem dados: nenhum caso foi aberto.")
