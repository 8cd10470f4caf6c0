"""The words of a Brazilian chart, folded. A word that is not here makes its sentence one that was not understood."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _aliases(**names: str) -> dict[str, str]:
    return {alias: name for name, aliases in names.items() for alias in aliases.split()}


HANDLED = r"(?:trocad|passad|puncionad|inserid|colocad)[oa]s?"
"""Says that a thing was used. Of a drug it says nothing certain."""
GIVEN = (
    rf"(?:{HANDLED}|medicad[oa] com|adm(?![.:]* *(?:em )?\d\d?/)"
    r"|(?:administrad|aplicad|infundid|realizad|utilizad|usad|instalad|feit|checad|efetuad|executad|ministrad"
    r"|injetad|consumid|coletad|colhid|implantad)[oa]s?"
    r"|administr(?:ei|o|amos|ou-se)|apli(?:quei|co)|realiz(?:ei|o)|instal(?:ei|o)|utiliz(?:ei|o|ou-se)|recebeu)"
)
WITHHELD = (
    rf"nao (?:(?:foi|foram|sendo) )?(?:{GIVEN}|aceit(?:ou|[oa]))"
    r"|recus(?:ou|a|ad[oa]s?)|devolvid[oa]s?(?: a farmacia)?"
)
SUSPENDED = r"suspens[oa]s?|suspendid[oa]s?|suspendeu|cancelad[oa]s?|(?<=\d\d:\d\d )susp(?![. ]*[a-z])"
SUPPLIED = r"(?<=\| )dispensad[oa]"
"""An event of a system's log. It backs nothing, and the use may be recorded nowhere."""
PRESCRIBED = r"prescrit[oa]s?|sem checagem"
ORDERED = (
    r"se (?:necessario|dor|febre|nauseas?|vomitos?)(?: ou (?:dor|febre|nauseas?|vomitos?))?"
    r"|s/n|sn|acm|a criterio medico"
    r"|administrar|aplicar|fazer|iniciar|prescrevo|solicit(?:o|ad[oa]s?)|(?:programad|agendad|aprazad)[oa]s?"
    r"|sera(?:o)? (?:administrad|realizad|aplicad)[oa]s?"
)

HARMLESS_PHRASES = (
    r"(?:conforme|segundo|cf\.?) (?:a )?(?:prescricao(?: medica)?|prescrito|pm|orientacao medica|protocolo)|cpm"
    r"|(?:refer(?:e|iu|indo)|relat(?:a|ou)|queix(?:a|ou|ando)(?:-se)?(?: de)?) (?:dor(?: \d+/10)?|febre|nauseas?)"
    r"|guia:? \d+|nao (?:refere|apresenta) (?:dor|queixas?|febre)"
    r"|aprazamento(?=:)|sem (?:intercorrencias?|queixas?|reacoes(?: adversas)?|alteracoes|dor|febre)|(?:por|pela) via"
    r"|(?:dor|eva) \d+/10|pa:? \d+ ?[/x] ?\d+(?: ?mmhg)?|\d\d[.,]\d ?[o°] ?c|dose unica|bem tolerad[oa]"
    r"|recus(?:ou|a) (?:[oa] )?(?:dieta|banho|almoco|jantar|cafe|lanche|ceia)|pel[oa] (?:paciente|medic[oa]|equipe)"
    r"|por (?:ordem|orientacao) medica|(?:com|apos) (?:melhora|alivio)|apos (?:queixa|relato)"
    r"|item \d+ da (?:prescricao(?: medica)?|pm)|em \d+ ?min(?:utos)?|(?<=\()d\d\d?(?=\))|\d+ ?mg/dl"
    r"|conf\.? (?:prescricao(?: medica)?|pm)|(?:em|via) (?:bic|bomba de infusao continua)|com (?:sucesso|boa aceitacao)"
    r"|(?<=realizad[oa] )(?:passagem|coleta|instalacao|administracao|aplicacao) d[aeo]|pela manha|(?<=[ei]v )agora"
    r"|com tecnica asseptica|(?:na )?primeira tentativa|(?:medic|enfermeir)[oa] (?:ciente|comunicad[oa])"
    r"|(?<=paciente )(?:em (?:exame|procedimento|cirurgia)|ausente|fora do leito|sem acesso|hipotens[oa]|afebril)"
    r"|sem (?:nauseas?|vomitos?|sinais flogisticos)|orientad[oa] (?:quanto aos|sobre os) riscos|pelo laboratorio"
    r"|por (?:dor|febre|nauseas?|vomitos?)(?=(?: em mm(?:ii|ss))?\W*$)|(?<=dor )forte|mantem dor|em fo"
    r"|comunicad[oa] (?:a?o |a )?(?:medic[oa]|enfermeir[oa]|plantonista)"
)
HARMLESS = _words(
    """a as o os ao de da do das dos em na no nas nos com foi foram sendo paciente pcte pct cliente via dose horario
    horarios checagem medicacao medicamento item codigo cod quantidade situacao status data hora dia hoje neste nesta
    queixa apresentou apresenta dor febre nausea regiao periumbilical dormindo venoso jejum
    nauseas abdominal intensa leve moderada melhora alivio bolus lento lenta lentamente acesso periferico msd mse
    membro superior direito esquerdo deltoide gluteo consciente orientado orientada leito motivo medica medico
    enfermagem profilaxia profilatica anestesica inducao vomito vomitos emese cefaleia algia febril abdome sangue
    episodio tax temperatura amostra antebraco braco coxa mmii mmss"""
)
SHORTHAND = {
    **dict.fromkeys(("sf", "soro fisiologico", "solucao fisiologica"), "cloreto de sodio"),
    **dict.fromkeys(("sg", "soro glicosado"), "glicose"),
    **dict.fromkeys(("jelco", "abocath"), "cateter venoso periferico"),
    "avp": "acesso venoso periferico",
    "svd": "sonda vesical de demora",
    "ecg": "eletrocardiograma",
    "hemograma completo": "hemograma",
}
"""Each has one meaning, in a chart and in a bill alike."""

ROUTES = {
    **dict.fromkeys(_words("ev iv im sc endovenosa endovenoso intravenosa intramuscular subcutanea"), "injected"),
    **dict.fromkeys(_words("vo oral sl sublingual sne sng"), "oral"),
}
FORMS = {
    **dict.fromkeys(_words("amp amps ampola ampolas fa frasco-ampola frascos-ampola frascos-ampolas"), "injected"),
    **dict.fromkeys(_words("seringa seringas bolsa bolsas inj injetavel"), "injected"),
    **dict.fromkeys(_words("cp cps cpr comp comprimido comprimidos caps capsula capsulas dragea gotas xarope"), "oral"),
    **dict.fromkeys(_words("fr frasco frascos un und unid unidade unidades"), ""),
}
PACKS = _words("pacote pacotes cartucho cartuchos par pares kit kits caixa caixas")
AT_LEAST_ONE = _words("par pares env envelope envelopes")
"""Each is one billed unit of a material, or more than one."""
NUMBERS = {"um": 1, "uma": 1, "dois": 2, "duas": 2, "tres": 3, "quatro": 4, "cinco": 5, "seis": 6}
MONTHS = [
    "janeiro",
    "fevereiro",
    "marco",
    "abril",
    "maio",
    "junho",
    "julho",
    "agosto",
    "setembro",
    "outubro",
    "novembro",
    "dezembro",
]

INCIDENTAL = _words(
    """de da do em por para com e a o uso sol solucao po liofilizado cloridrato sodica sodico dissodico monoidratada
    potassica calcica maleato besilato citrato brometo descartavel esteril"""
)
"""What a bill's description may have and a chart leave out."""
PACKAGING = _words(
    "cx ct vd amb trans transl inc opc plas bl al pvc pe pp rev dura liof infus sist fech preenc emb hosp"
)
"""As CMED abbreviates it."""
UNSAID = r"com contagem de plaquetas.*|(?:pesquisa e/ou )?dosagem$|convencional(?: de ate 12 derivacoes)?$"
"""The rest of a TUSS name, where it sets the exam apart from no other."""

BRANDS = _aliases(
    dipirona="novalgina metamizol anador", cefazolina="kefazol fazolon", ceftriaxona="rocefin", propofol="diprivan",
    tramadol="tramal", ondansetrona="zofran vonau nausedron", enoxaparina="clexane versa", omeprazol="losec",
    paracetamol="tylenol acetaminofeno", cetoprofeno="profenid", metoclopramida="plasil", furosemida="lasix",
    fentanila="fentanest", rocuronio="esmeron", sugamadex="bridion", midazolam="dormonid", morfina="dimorf",
    dexametasona="decadron", heparina="liquemine", meropenem="meronem", sevoflurano="sevorane", oxigenio="o2",
    cloreto="sf soro fisiologico fisiologica nacl salina", glicose="sg soro glicosado",
)  # fmt: skip
"""Other names, by the first word of a description. They only ever raise a doubt."""

SUBSTANCES = _words(
    """amoxicilina atenolol bromoprida captopril cefalotina cefazolina ceftriaxona cetoprofeno ciprofloxacino
    clindamicina dexametasona diazepam diclofenaco dipirona enalapril enoxaparina furosemida heparina hidrocortisona
    ibuprofeno insulina losartana meropenem metformina metoclopramida metronidazol midazolam morfina omeprazol
    ondansetrona pantoprazol paracetamol propofol simeticona sinvastatina tenoxicam tramadol vancomicina"""
)
"""Known not to be another name for a billed one."""

_AGAIN = r"idem|igual|novamente|de novo|outra vez|mais (?:uma?|dois|duas)"
OF_DRUGS = (
    r"medica[cdm]\w+|medicou|remedios?|doses?|analgesi\w+|antibiotic\w+|atb|antiemetic\w+|antitermic\w+|sintomatic\w+"
    r"|administr\w+|infu[ns]\w+|injec\w+|hidratacao|soroterapia|repet\w+|repique|resgate|tomou|fez|dei|dad(?:o|as?)|mesm[oa]s?|cpm"
    r"|profilaxia|anticoagul\w+|sedac\w+|sedad[oa]"
    rf"|(?:conforme|cumpr\w+|segu\w+) (?:a )?(?:prescri\w+|pm)|ite(?:m|ns) \d+|{_AGAIN}"
)
CARE = (
    rf"(?:{GIVEN}|fez) (?:[oa] )?(?:banho|higiene|mudanca de decubito|exame fisico|passagem de plantao|dieta|admissao"
    r"|(?:controle|afericao|verificacao) de sinais vitais|sinais vitais|orientac\w+|deambulacao|visita|plantao"
    r"|em (?:poltrona|decubito|posicao))"
)
"""Done, and neither a drug nor a material."""
HANDLING = (
    rf"\b(?:{HANDLED}|{GIVEN} (?:curativo|puncao|coleta|sondagem|tricotomia|aspiracao|glicemia|hgt))\b(?!.* com )"
)
"""Done with materials, and with no drug."""
RELENTS = (
    r"(?<!nao )(?:aceit(?:ou|a|ando|o|ar)|concord\w+|consent\w+|permit\w+|autorizou|deixou|convencid[oa]|reconsider\w+)"
    r"(?! (?:bem |toda |parcialmente )?(?:[oa] )?(?:dieta|banho|almoco|jantar|cafe|lanche|ceia|agua|liquidos))"
    r"|mudou de ideia|voltou atras|(?:reinici|retom|reintroduz|resolv|regulariz|reprogram|reapraz)\w+"
)
LATER = r"depois|mais tarde|em seguida|posteriormente|porem|contudo|entretanto|no entanto|mas|so|somente|apenas|exceto"
NOT_THE_HOSPITALS = (
    r"(?:medica\w+|remedios?|uso|frasco) (?:\w+ )?propri[oa]s?|d[oa] propri[oa] paciente|trazid[oa]s?|trouxe"
    r"|(?:fornecid|comprad)[oa]s? pel[oa]|amostra gratis"
)
NOT_THE_STAFF = (
    r"paciente|pcte?|propri[oa]|auto\w*|famil\w+|cuidador\w*|mae|pai|^filh[oa]|espos[oa]|marido|irma|irmao|terceiros?"
    r"|samu|ubs|extern[oa]|outr[oa]|operadora|convenio|doa(?:cao|d[oa])|cortesia|amostra|ninguem|nenhum|sem"
    r"|vencid[oa]|contaminad[oa]|descartad[oa]|desprezad[oa]|perd\w+|quebr\w+|defeit\w+|falta|aguard\w+"
)
"""Under who did it, its lot or its supplier: it may not have been the hospital's, or not have been used."""
NO_SIGNER = r"ps|pa|fim|ate|so|ja|mal|vaz|per|can|pen|atr|par|err|exc|est|nc|ne|np|ni|rn|sd|npo|jej|hd|cc|dor|obs|ag"
"""Short as initials, and may say something of the dose."""
SURNAMES = """silva santos oliveira souza sousa rodrigues ferreira alves pereira lima gomes costa ribeiro martins
    carvalho almeida lopes soares fernandes vieira barbosa rocha nascimento andrade moreira nunes marques machado
    mendes freitas cardoso ramos goncalves santana teixeira araujo reis melo castro moura pinto brito campos"""
GIVEN_NAMES = """maria ana jose joao antonio francisco carlos paulo pedro lucas luiz luis marcos gabriel rafael juliana
    marcia fernanda patricia aline adriana camila amanda bruna jessica leticia julia luciana vanessa mariana carla"""
WARDS = (
    r"uti|cti|cc|s?rpa|centro cirurgico|bloco cirurgico|enfermaria|apartamento|quarto|leito|sala|ala|posto"
    r"|unidade(?: de internacao)?|internacao|clinica (?:medica|cirurgica)|\d+[o°] andar|pediatria|maternidade"
    r"|laboratorio|imagem|radiologia|fisioterapia"
)
THE_ORDERS = (
    r"prescri\w+|pm|aprazamentos?|aprazad[oa]s?|horarios|terapeutica|tratamento|esquema"
    r"|continu[oa]s?(?=\W*$)|bic|bomba|ml/h|manutencao|tiva|venosa total"
)
"""The orders as a whole, or something that keeps running. What is said of them may be said of any drug."""
_IN_HOUSE = (
    r"centro|cc|bloco|sala|s?rpa|recuperacao|uti|cti|enfermaria|quarto|leito|setor|posto de enf|recepcao|exame|rx|raio"
    r"|tomografia|banh|maca|cadeira|maqueiro|enferm|equipe|cirurgia|farmacia"
)
BEFORE_ARRIVAL = (
    r"(?:veio|vem|vind[oa]|procedente|proveniente|oriund[oa]|egress[oa]|(?:transferid|trazid|removid|referenciad)[oa]"
    rf"|(?:encaminhad|recebid|admitid)[oa]|chegou|chega) (?:d[aeo]|pel[oa]|por|via) (?!{_IN_HOUSE})\w+"
    r"|(?:n[oa]|em|d[aeo]|pel[oa]) (?:upa|ubs|samu|ambulancia|casa|domicilio|residencia|origem|trajeto|bombeiros"
    r"|outr[oa] (?:hospital|servico|instituicao|unidade|cidade))|pre-hospitalar"
    r"|antes d[ae] (?:admissao|internacao|chega\w+)"
)
"""The rest of such a note may tell what others gave."""
ARRIVES = (
    r"entrada|admitid[oa]|admissao|cheg[ao]u?|encaminhamento|transferencia|regulacao|hospital|clinica|segundo [oa]"
    r"|relatorio|carta|atendimento|tratamento|socorro|ambulatorio|consultorio"
)
OF_THINGS = (
    rf"(?:troc|substitu|repet|repass|refeit|reinstal|repuncion|puncion|abert|utiliz|usad|gast|consum)\w*|{_AGAIN}"
)
CORRECTS = r"digo|na verdade|em tempo(?! e\b|,? espaco)|errata|retific\w+|corrig\w+|correcao|leia-se"
_RECORD = "checagem|check|registro|lancamento|anotacao|administracao|baixa"
RETRACTS = (
    rf"{CORRECTS}|desconsider\w+|errad[oa]s?|erros?|engano|equivoc\w+|sem efeito"
    r"|anulad[oa]s?|invalid\w+|estorn\w+|outr[oa] paciente|rasur\w+|indevid\w+"
    r"|desfeit[oa]s?|desfez|desfazer|desmarcad[oa]s?|deschec\w+"
    rf"|(?:{_RECORD})(?: \w+){{0,2}} (?:cancel|exclu|revert|remov|apag)[ai]d[oa]s?"
    rf"|(?:cancel|exclu|rever[st])\w+ (?:d?[aoe] )?(?:{_RECORD})"
)
ELSEWHERE = (
    r"plano|planej\w+|condutas?|programa\w+|previs\w+|previ[oa]s?|domicil\w+|casa|alergi\w+|antecedentes?"
    r"|historico(?! de (?:administrac|checage))"
    r"|anterior(?:es)?|upa|origem|receita|receituario|orientac\w+|dispensa\w+|farmacia|farmaceutic\w+|devol\w+|pendente?s?|pendencias?"
    r"|ser(?:em|ao)?|nao|suspens\w+|recusad\w+|cancelad\w+|modelo|exemplo|rascunho|acompanhante"
    r"|solicitad\w+|reservad\w+|separad\w+|estoque|inventario|carr(?:o|inho) de (?:emergencia|parada)"
)
"""In a heading: what follows is not what was done to this patient on this day."""

SHEETS = (
    r"prescricao|evolucao|anotac\w+|ficha|folha|boletim|relatorio|registros?|plantao|turno|checagem|controle|prontuario"
    r"|descricao|enfermagem|materiais|medicamentos|medicacoes|exames|procedimentos|centro cirurgico|sala"
    r"|mapa de medicacao"
)
