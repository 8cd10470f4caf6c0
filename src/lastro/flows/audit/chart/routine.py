"""The words of a ward's routine, folded. Gender and number are ignored, so one form of each is enough."""

GLUE = """ou ter as os aos das dos nas nos sobre quanto mais menos vez vezes tambem a o e ao de da do em na no pela
    pelo por se que ate desde entre sem s c nao nem ja ainda bem bom boa muito pouco leve moderado intenso grande
    pequeno medio discreto parcial parcialmente total todo um uma seu sua ha esta estava foi fica ficou encontra
    encontrado segue seguiu mantem manteve mantendo mantido manter permanece permaneceu continua evolui evoluiu
    apresenta apresentou apresentando refere referiu referindo relata relatou informa paciente pcte pct pac cliente sr
    sra momento periodo hoje agora manha tarde noite madrugada dia plantao turno diurno noturno hora h demais outra
    novo nova geral te tec enf obs direito esquerdo d bilateral superior inferior presente ausente ausencia presenca
    normal adequado habitual regular preservado espontaneo espontaneamente"""
"""They say nothing by themselves."""

STATE = """consciente lucido orientado lote loc beg reg meg estado quadro clinico clinicamente estavel estabilidade
    hemodinamicamente hemodinamico calmo tranquilo comunicativo colaborativo cooperativo contactuante responsivo
    alerta vigil acordado ativo reativo sonolento confuso desorientado agitado ansioso choroso prostrado apatico
    abatido inquieto disposto animado confortavel conforto desconforto verbalizando conversando lendo assistindo
    descansando descansa dormindo dorme dormiu acordou despertou repousa repousando acamado restrito sentado deitado
    corado descorado normocorado hipocorado hidratado desidratado nutrido emagrecido anicterico icterico acianotico
    cianose palido palidez sudorese sudoreico afebril febril subfebril febre pico calafrio tremor eupneico dispneico
    dispneia taquipneico taquipneia normotenso hipotenso hipertenso hipotensao normocardico taquicardico taquicardia
    bradicardico bradicardia normotermico normoglicemico respirando respira respiracao respiratorio padrao esforco ar
    ambiente aa tosse secrecao produtivo dor algia algico queixa queixou queixando cefaleia nausea enjoo vomito emese
    tontura vertigem prurido colica fraqueza mal estar insonia episodio melhora melhor piora alivio evolucao
    intercorrencia alteracao anormalidade particularidade reacao adverso sintoma sinal sinais flogistico flogose
    infeccao sangramento edema hematoma hiperemia rubor calor lesao pele mucosa integro limpo seco pervio salinizado
    fixado ocluido oclusivo funcionante permeavel externamente aspecto caracteristica claro amarelo citrino seroso
    abdome abdomen abdominal flacido plano globoso distendido indolor doloroso palpacao rha ruido hidroaereo ausculta
    pulmonar cardiaco mv murmurio vesicular ra bnf brnf rcr bulha ritmo sopro perfusao perfundido aquecido periferico
    extremidade pupila isocorico fotorreagente membro mse msd mie mid mmii mmss braco antebraco mao dorso perna pe
    panturrilha livre ombro joelho quadril costa lombar torax toracico cabeca regiao local sitio flanco epigastrico
    fossa iliaca ferida operatorio fo incisao pos pre imediato po poi dpo dih leito quarto cama maca cadeira roda
    enfermaria apartamento unidade setor posto andar medico enfermeiro enfermagem equipe plantonista tecnico
    assistente ciente comunicado avisado avaliado reavaliado observacao recebo recebido assumo entrego admitido
    internado chegou retorna retornou encaminhado aguarda aguardando liberado acomodado posicionado auxilio ajuda
    supervisao sozinho proprio meio seguranca alcance travado elevado baixo duvida esclarecido dentro parametro limite
    normalidade passo transcorreu decorreu conduta mantida resultado humor tempo espaco intimo corporal pastoso
    liquido semi diminuido aumentado cheio ritmico simetrico expansibilidade turgor elasticidade enchimento capilar
    forca motor sensibilidade mobilidade movimentando deficit neurologico nivel consciencia fala discurso receptivo
    cansado cansaco triste hipoativo lucidez higienizado asseado confortado protegido identificado identificacao
    precaucao isolamento contato cuidado vigilancia monitorizado monitorado monitorizacao examinado visitado assistido
    informado solicitou chamou levantou sentou deitou saiu voltou entrada saida previsao programado previsto amanha
    breve hipocondrio hipogastrio epigastrio umbilical inguinal pelvico sacral cervical nuca pescoco face olho boca
    garganta peito coxa tornozelo calcaneo punho cubital movimentacao movimento tossir ardencia queimacao latejante
    pontada suportavel forte fraco persistente difuso localizado ocasional cicatrizacao cicatrizando ponto borda
    exsudato sujidade odor debito serossanguinolento serohematico sanguinolento hematico purulento concentrado
    amarelado quantidade volume coloracao diabetico idoso assintomatico recuperacao ocorrencia complicacao dificuldade
    metade vaga intestinal intestinais vesicais fisiologicamente auxiliado estimulado anotado registrado inalterado
    satisfatorio ronda dormido sentindo sente sentiu passou passa cirurgiao tranquilizado acalmado controlado nada
    digno nota dormir levantar acordar respirar repousar descansar masculino feminino inicio termino fim mmhg bpm rpm
    irpm ipm mrpm spm kg grau x ano"""
"""Of the patient, or of where and with whom they are."""

TOPICS = """pa fc fr tax temp temperatura t sat sato2 spo2 saturacao saturando pulso pressao frequencia ssvv sv vitais
    peso altura eva glasgow escala braden morse balanco dieta desjejum cafe almoco almocou jantar jantou lanche ceia
    refeicao refeicoes alimentacao alimentou alimento apetite jejum ingesta nutricionista nutricao banho higiene
    higienizacao fralda roupa lencol lencois enxoval decubito cabeceira grade campainha pulseira poltrona queda risco
    repouso sono deambula deambulou deambulando deambulacao deambular caminhou caminhando corredor banheiro diurese
    urina urinou miccao evacuacao evacuacoes evacuou fezes flato eliminacao eliminacoes visita familiar familiares
    familia acompanhante acompanhado filho esposo marido mae pai irmao neto cuidador psicologo televisao tv celular
    nega alergia admissao alta pertence termo orientacao orientacoes comadre papagaio aspersao agua cha suco debito
    drenagem andador bengala muleta colega massagem barba pesagem"""
"""What follows one of them in its clause is about it, in whatever words."""

DOING = """realizado realizo feito fez aferido verificado checado controle afericao verificacao monitorado trocado
    troca mudanca oferecido ofertado servido aceitou aceita aceitando aceitacao aceito recusou recusa tolerou tolerado
    tolerancia recebe recebeu instalado colocado retirado passado reforcado fornecido prestado tomou desprezado
    iniciado oral vo via conforme rotina prescricao cpm sucesso min l"""
"""Harmless only where the clause says to what it was done."""

OUTCOMES = "aceitou aceito aceitando aceitacao tolerou tolerado tolerancia sucesso retirado"
"""Harmless in the clause after a meal or a care."""

NEEDS = (
    r"dor(?:es)?\b|dolor|algi|cefal|colic|febr|subfebr|hiper[tg]|hipo[tg]|nause|enjo|vomit|emese|agit|ansi|insoni|prurid"
    r"|dispn|taqui|convuls|sangr|melhor|alivi|queix|sonol|pa\b|tax\b|temp\b|temperatura|t\b"
)
"""How the words start that tell of something to be treated, or that was."""

POINTS_ON = (
    r"(?:segund|terceir|quart|ultim|outr|nov|mesm)[oa]s?|mais|desde|pos|uso|via|efeito|reacao a|picada|frascos?|bolus"
    r"|(?:re)?(?:aplic|corr[ei]|instal|inici|termin|conclu|complet|cumpr|adiant|antecip|atend|reforc|ofere|receb|mant)\w*"
)
"""In a routine sentence, they may still tell of a dose."""

KINDS = {
    "fluids": "soro soroterapia hidratacao venoclise cloreto glicose ringer bolsa equipo gotejamento",
    "access": "acesso venoso cateter intravenoso puncao puncionado repuncionado scalp cvc picc equipo dispositivo",
    "tubes": "sonda sondagem sondado cateterismo foley vesical coletor dreno sva sne sng",
    "oxygen": "oxigenio oxigenoterapia o2 mascara venturi canula cateter nasal umidificador",
    "glucose": "glicemia hgt dextro glicosimetro glicoteste glicose fita tira lanceta",
    "imaging": "exame rx raio radiografia tomografia tc ultrassom ultrassonografia usg ressonancia eletrocardiograma",
    "laboratory": "exame coleta coletado colhido laboratorio laboratorial laboratoriais hemograma amostra",
    "therapy": "fisioterapia fisio fisioterapeuta fonoaudiologia fono sessao exercicio",
    "dressing": "curativo gaze compressa atadura micropore esparadrapo fita cobertura tricotomia",
    "theatre": "cirurgia cirurgico cc rpa sala trocarte grampeador clipe bisturi intubacao extubacao extubado",
    "stay": "diaria",
}
"""Kinds of thing that a bill may have, by the words of a note or of a description."""

INTACT = "pervio salinizado limpo seco integro funcionante permeavel encaminhado retorna retornou"
"""Of a thing that was only looked at, or of a place."""

LETTERHEAD = (
    r"hospital|clinica|santa casa|unidade|setor|pagina|pag|folha|convenio|operadora|leito|quarto|nasc\w*|idade|sexo"
    r"|atendimento(?=:| n| \d)|documento|dados (?:sint|fict)\w+|assina\w+|impresso|emitido|gerado"
    r"|cnpj|cnes|endereco|rua|telefone|diagnostico|cid|alergias?|cirurgiao|anestesista|data"
)
