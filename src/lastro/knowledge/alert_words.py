"""What the alerts about operations say. It imports little, since listing alerts needs its words."""

from lastro.core.wording import Wording

DRIFTED = Wording(
    "index.drifted",
    en="The search index does not match the records. Run `lastro knowledge reindex`.",
    pt="O índice de busca não confere com os registros. Rode `lastro knowledge reindex`.",
)
UNAVAILABLE = Wording(
    "refresh.unavailable",
    en="The source {source} could not be asked through {capability} ({cause}). Its values stay stale.",
    pt="Não foi possível consultar a fonte {source} por {capability} ({cause}). Seus valores seguem desatualizados.",
)
STALE = Wording(
    "refresh.stale",
    en="Values from {source} are past their freshness. `lastro knowledge health` counts them.",
    pt="Há valores de {source} desatualizados. `lastro knowledge health` os conta.",
)
OVERDUE = Wording(
    "refresh.overdue",
    en="Documents are past their review. `lastro docs list` flags them.",
    pt="Há documentos com a revisão atrasada. `lastro docs list` os aponta.",
)
MAPPING_FAILED = Wording(
    "events.mapping_alert",
    en="An event of type {type} does not fit its mapping. Run `lastro events apply` to see why.",
    pt="Um evento do tipo {type} não cabe no seu mapeamento. Rode `lastro events apply` para ver por quê.",
)
LOOP = Wording(
    "events.loop",
    en="A chain of more than {deepest} reactions looks like a loop, so {type} started no case of {flow}.",
    pt="Uma cadeia de mais de {deepest} reações parece um laço, e {type} não abriu caso de {flow}.",
)
OWED = Wording(
    "events.owed",
    en="Events are waiting to start cases of {flow}, which failed with {cause}. They are tried again every minute.",
    pt="Há eventos esperando para abrir casos de {flow}, que falhou com {cause}. Há nova tentativa a cada minuto.",
)
