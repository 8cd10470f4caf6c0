# Each sentence in English, then in Portuguese.

# Roles
nothing: ["nothing", "nada"]
or: [" or ", " ou "]
role.turns: ["From {needs}, it makes {gives}.", "A partir de {needs}, produz {gives}."]
role.never: ["{role} must never {never}.", "{role} nunca deve: {never}."]
role.code_name: ["In the code and in a case's record it is `{name}`.", "No código e no registro de um caso, é `{name}`."]
role.reads: ["It may read {names}.", "Pode ler {names}."]
role.calls: ["It may call {names}.", "Pode chamar {names}."]
role.effect: ["It has an outside effect.", "Tem um efeito externo."]
role.no_effect: ["It declares no outside effect of its own.", "Não declara efeito externo próprio."]
role.retry:
  - If it fails, it gets {attempts} attempt(s) in all, and then {to} is asked whether to try again.
  - Se falhar, tem {attempts} tentativa(s) ao todo, e então {to} decide se tenta de novo.
role.model_retry:
  - A request to its model whose failure may pass gets {attempts} attempt(s). Then {to} is asked whether to try again, unless the role is optional, when its own code runs.
  - Uma consulta ao modelo cuja falha pode ser passageira tem {attempts} tentativa(s). Então {to} decide se tenta de novo, salvo se o papel é opcional, quando roda o seu próprio código.
role.timeout: ["A call fails after {seconds:number} s.", "Uma chamada falha após {seconds:number} s."]
own_code: ["The code of {role}, during its turn.", "O código de {role}, durante a sua vez."]
start.router:
  - The router calls {role} once the case has {slots}.
  - O roteador chama {role} quando o caso tem {slots}.
start.free: ["The router calls {role}, which requires no input.", "O roteador chama {role}, que não exige entrada."]
start.delegate:
  - "{chief} decides whether, and how often, to hand work to {role}."
  - "{chief} decide se, e quantas vezes, passa trabalho a {role}."
start.awaits:
  - It first waits until {slots} is delivered, or cannot be.
  - Antes, espera que {slots} seja entregue, ou que não possa ser.
start.items: ["It runs once for each item of {slots}.", "Roda uma vez para cada item de {slots}."]
start.sample:
  - It runs in {simple} of simple cases, {normal} of normal ones, and all critical ones.
  - Roda em {simple} dos casos simples, {normal} dos normais e em todos os críticos.
refusal:
  - A delivery that fails its checks is done again up to {limit} time(s), and then becomes an open point for {to}.
  - Uma entrega reprovada é refeita até {limit} vez(es), e então vira pendência para {to}.
refusal.delegate:
  - A delivery that fails its checks is done again up to {limit} time(s), and then counts as "I cannot tell".
  - Uma entrega reprovada é refeita até {limit} vez(es), e então vale como "não sei dizer".
refusal.effect:
  - A delivery that fails its checks leaves the effect in doubt.
  - Uma entrega reprovada deixa o efeito em dúvida.
doubt:
  - An intent with no outcome is in doubt, and is never sent again blindly.
  - Uma intenção sem desfecho fica em dúvida, e nunca é reenviada às cegas.
doubt.resent:
  - The target is declared to ignore a repeated key, so it is sent again under the same one.
  - Declarou-se que o destino ignora chave repetida, então o envio se repete com a mesma chave.
doubt.maybe_resent:
  - Where the case's inputs say that the target ignores a repeated key, it is sent again under the same one.
  - Se as entradas do caso dizem que o destino ignora chave repetida, o envio se repete com a mesma chave.
doubt.reconciled:
  - The target can be asked whether it happened.
  - Pode-se consultar o destino para saber se aconteceu.
doubt.person: ["What stays unsettled goes to {to}.", "O que ficar sem solução vai para {to}."]

# The system view
requester: ["Requester", "Solicitante"]
requester.purpose:
  - Opens a case with {inputs}. The case reads with their access roles.
  - Abre um caso com {inputs}. O caso lê com os papéis de acesso de quem o abriu.
requester.events:
  - "Where a tenant has subscribed the flow, these events open one too: {events}."
  - "Onde a organização assinou o fluxo, estes eventos também abrem um: {events}."
result: ["The case's result", "Resultado do caso"]
result.purpose:
  - The goal is {goal}. An open point that names nobody goes to {owner}.
  - A meta é {goal}. Uma pendência sem destinatário vai para {owner}.
check.case:
  - Run `lastro case show {case} --json`, at event {event}.
  - Rode `lastro case show {case} --json`, no evento {event}.
check.none:
  - Run a case that takes this way, and then `lastro case show ID --json`.
  - Rode um caso que passe por aqui, e depois `lastro case show ID --json`.
turn.look: ["Look for a turn of {role}.", "Procure uma vez de {role}."]
input.how:
  - "{slot} is an input of the case, and reaches {role} as a message that is checked against its type."
  - "{slot} é uma entrada do caso, e chega a {role} como mensagem conferida contra o seu tipo."
input.result: ["In the case's log, as its input {slot}.", "No registro do caso, como a sua entrada {slot}."]
input.required: ["Without a valid {slot}, no case opens.", "Sem um {slot} válido, nenhum caso é aberto."]
input.optional: ["{slot} may be left out, or supplied late.", "{slot} pode ser omitido, ou fornecido depois."]
input.intake:
  - The intake, {name}, sees the inputs first, and may refuse them.
  - A triagem, {name}, vê as entradas antes, e pode recusá-las.
handoff.each: ["each {slot}", "cada {slot}"]
handoff.all: ["all {slot}", "todos os {slot}"]
handoff.how:
  - "{author} delivers {slot}, which reaches {role} as a message that is checked against its type."
  - "{author} entrega {slot}, que chega a {role} como mensagem conferida contra o seu tipo."
handoff.branch:
  - "This is a branch: {author} may deliver {others} instead."
  - "É um ramo: {author} pode entregar {others} em seu lugar."
handoff.gathers: ["{role} takes all the items at once.", "{role} recebe todos os itens de uma vez."]
handoff.result:
  - In the case's log, as the delivery {slot} of {author}.
  - No registro do caso, como a entrega {slot} de {author}.
handoff.required:
  - Without {slot}, {role} does not run. If {author} could not tell, its reason is an open point.
  - Sem {slot}, {role} não roda. Se {author} não soube dizer, o motivo vira pendência.
handoff.optional:
  - If {author} delivers no {slot}, {role} can run without it.
  - Se {author} não entregar {slot}, {role} pode rodar sem ele.
handoff.gaps:
  - An item that {author} could not work reaches {role} as a gap, and the others go on.
  - Um item que {author} não conseguiu tratar chega a {role} como lacuna, e os demais seguem.
handoff.look: ["Look for {slot} among the messages to {role}.", "Procure {slot} entre as mensagens para {role}."]
goal.how: ["{role} delivers {slot}, a goal of the flow.", "{role} entrega {slot}, uma meta do fluxo."]
goal.aside:
  - "{role} delivers {slot}, which is no goal and which no role takes. It stays among what the case knows."
  - "{role} entrega {slot}, que não é meta e que nenhum papel recebe. Fica entre o que o caso sabe."
goal.look: ["Look for what {role} made of {slot}.", "Procure o que {role} produziu de {slot}."]
assign: ["assigns", "atribui"]
assign.how: ["{chief} hands {role} an assignment, with {needs}.", "{chief} passa a {role} uma tarefa, com {needs}."]
assign.result:
  - In the case's log, as a step of {role} under {chief}.
  - No registro do caso, como etapa de {role} sob {chief}.
report: ["reports", "responde"]
report.how:
  - "{chief} gets the {gives} of {role}, or why it has none, and decides what comes next."
  - "{chief} recebe o {gives} de {role}, ou o motivo da falta, e decide o que vem a seguir."
report.start:
  - The engine calls {chief} again once all that it handed out is done.
  - O motor chama {chief} de novo quando tudo o que ele distribuiu termina.
report.failure:
  - If {role} cannot tell or the budget is spent, it is for {chief} to find another way or pass that on.
  - Se {role} não souber dizer ou o orçamento acabar, cabe a {chief} achar outro caminho ou repassar isso.
return: ["returns {slot}", "devolve {slot}"]
return.how:
  - "{slot} goes back to {author} with what is missing, and {author} runs again."
  - "{slot} volta a {author} com o que falta, e {author} roda de novo."
return.start: ["{role}, when it finds {slot} wanting.", "{role}, quando acha {slot} insuficiente."]
return.authority:
  - "{role} may send {slot} back up to {limit} time(s)."
  - "{role} pode devolver {slot} até {limit} vez(es)."
return.result:
  - The reasons, and each version of {slot}, stay in the case's log.
  - Os motivos, e cada versão de {slot}, ficam no registro do caso.
return.failure:
  - When the rounds run out or stop making progress, {to} decides.
  - Quando as rodadas acabam ou deixam de avançar, {to} decide.
return.look:
  - Look for the return of {slot}, and a new turn of {author}.
  - Procure a devolução de {slot}, e uma nova vez de {author}.
person_return: ["a person returns {slot}", "uma pessoa devolve {slot}"]
person_return.start:
  - Whoever decides a review of {role}, by choosing `send_back`.
  - Quem decide uma revisão de {role}, ao escolher `send_back`.
person_return.authority:
  - That of the person. No limit of rounds applies to them.
  - A da pessoa. Nenhum limite de rodadas se aplica a ela.
approver: ["Approves or rejects before {role} runs.", "Aprova ou rejeita antes de {role} rodar."]
approval.waits: ["It waits for the approval of {to} {when}.", "Espera a aprovação de {to} {when}."]
approval.always: ["every time", "todas as vezes"]
approval.above: ["when the amount is above {limit:number}", "quando o valor passa de {limit:number}"]
approval.critical: ["in a critical case", "em caso crítico"]
approval.ask: ["asks approval", "pede aprovação"]
approval.how:
  - A review shows the inputs of {role} ({needs}) and their evidence.
  - Uma revisão mostra as entradas de {role} ({needs}) e as suas evidências.
approval.start: ["The engine, before it calls {role}.", "O motor, antes de chamar {role}."]
approval.authority:
  - It is addressed to {to}. The case's requester may not decide it.
  - É endereçada a {to}. Quem abriu o caso não pode decidi-la.
approval.grant: ["approves", "aprova"]
approval.grant.start: ["{to}, by choosing `approve`.", "{to}, ao escolher `approve`."]
approval.failure:
  - If it is rejected, {role} does not run, and the reason is recorded.
  - Se for rejeitada, {role} não roda, e o motivo fica registrado.
unanswered:
  - The case waits. Unfinished after {days:number} day(s), it goes to {owner}.
  - O caso espera. Inacabado após {days:number} dia(s), vai para {owner}.
review.result:
  - In the inbox and in the case's log, with who decided and why.
  - Na caixa de decisões e no registro do caso, com quem decidiu e por quê.
review.look: ["Look for the question of {role}.", "Procure a pergunta de {role}."]
decision.how:
  - A person records a choice and a reason. The case goes on when a worker or `lastro case resume` takes it up.
  - Uma pessoa registra a escolha e o motivo. O caso segue quando um worker ou `lastro case resume` o retoma.
decision.look: ["Look for the answer, and who gave it.", "Procure a resposta, e quem a deu."]
question.role: ["asks", "pergunta"]
question.role.how:
  - "{role} leaves its delivery to a person, and a review opens with the choices that it offers."
  - "{role} deixa a entrega para uma pessoa, e abre-se uma revisão com as opções que ele oferece."
question.disagreement: ["disagreement", "divergência"]
question.disagreement.how:
  - "{role} reports opposite conclusions. What their origin's treatment cannot settle opens a review."
  - "{role} relata conclusões opostas. O que o tratamento da origem não resolve abre uma revisão."
question.demand: ["files a demand", "registra demanda"]
question.demand.how:
  - "{role} puts a need in the queue. Filing it and starting its recipient are separate acts."
  - "{role} põe uma necessidade na fila. Registrá-la e iniciar o destinatário são atos distintos."
ask.name: ["A person", "Uma pessoa"]
ask.purpose: ["Decides what {role} does not settle alone.", "Decide o que {role} não resolve sozinho."]
ask.authority:
  - Whoever {role} names in the question, or else {owner}, chooses among what it offers.
  - Quem {role} indicar na pergunta, ou então {owner}, escolhe entre as opções oferecidas.
ask.answer: ["decides", "decide"]
ask.answer.start: ["The person who was asked.", "A pessoa consultada."]
ask.answer.failure:
  - An answer of their own must pass the checks of {role}, or they are asked again. A choice that delivers nothing stops what requires {role}.
  - Uma resposta própria deve passar pelas conferências de {role}, ou a pergunta se repete. Uma opção que nada entrega detém o que exige {role}.
demand.name: ["Demand queue", "Fila de demandas"]
demand.purpose:
  - Holds what {role} needs from another agent, and the answer.
  - Guarda o que {role} precisa de outro agente, e a resposta.
demand.authority:
  - It is for the recipient that {role} names to take and answer.
  - Cabe ao destinatário que {role} indicar assumi-la e respondê-la.
demand.result:
  - In the demand's one record, and in the case's log.
  - No registro único da demanda, e no registro do caso.
demand.answer: ["answers", "responde"]
demand.answer.how:
  - The answer is written in the same record, and becomes the role's delivery.
  - A resposta é gravada no mesmo registro, e vira a entrega do papel.
demand.answer.start:
  - The recipient, once a person or a worker has started it.
  - O destinatário, depois que uma pessoa ou um worker o inicia.
demand.answer.failure:
  - Until there is an answer, {role} delivers nothing.
  - Enquanto não houver resposta, {role} nada entrega.
effect: ["effect", "efeito"]
effect.target: ["The effect's target", "Destino do efeito"]
effect.purpose: ["What {role} changes outside the case.", "O que {role} altera fora do caso."]
effect.how:
  - The intent is recorded first, and then {role} sends.
  - A intenção é registrada primeiro, e então {role} envia.
effect.key:
  - Its key comes from the inputs, and is done once in the tenant, whichever case asks.
  - A chave vem das entradas, e é realizada uma só vez na organização, qualquer que seja o caso.
effect.own_key:
  - Its key belongs to this case and its forks, so another case may do the same again.
  - A chave é deste caso e das suas derivações, então outro caso pode fazer o mesmo de novo.
effect.gated:
  - Whatever knowledge it rests on must pass the trust gate.
  - O conhecimento em que se apoia deve passar pelo controle de confiança.
effect.ungated: ["The trust gate is turned off for it.", "O controle de confiança está desligado para ele."]
effect.result:
  - At the target. The case's log keeps the intent and the {gives}.
  - No destino. O registro do caso guarda a intenção e o {gives}.
effect.look:
  - Look for the intent of {role} and its delivery, and then look at the target.
  - Procure a intenção de {role} e a sua entrega, e depois confira no destino.
outside.read:
  - An outside system that {role} calls, with no effect declared.
  - Um sistema externo que {role} chama, sem efeito declarado.
call: ["calls", "chama"]
call.how:
  - Through the capability {name}, whose arguments and reply are checked against their types.
  - Pela capacidade {name}, cujos argumentos e resposta são conferidos contra os seus tipos.
call.anyone:
  - The capability is open to any requester in the tenant.
  - A capacidade está aberta a qualquer solicitante da organização.
call.roles:
  - "The requester needs one of these access roles: {roles}."
  - "O solicitante precisa de um destes papéis de acesso: {roles}."
call.registered:
  - That of the capability which is registered under this name when the case runs.
  - A da capacidade registrada com esse nome quando o caso roda.
call.result:
  - The log keeps the capability's name and version. Of the reply, the case keeps what {role} delivers.
  - O registro guarda o nome e a versão da capacidade. Da resposta, o caso guarda o que {role} entrega.
call.failure:
  - An error that the code of {role} does not handle fails its turn.
  - Um erro que o código de {role} não trate faz a sua vez falhar.
call.look:
  - Look for {name} among what {role} called.
  - Procure {name} entre o que {role} chamou.

# Inside a role
bounds: ["bounds", "delimita"]
bounds.name: ["Its declaration", "A sua declaração"]
bounds.how:
  - "{role} is code. The engine gives it only the inputs, readings and capabilities that it declares."
  - "{role} é código. O motor só lhe dá as entradas, leituras e capacidades que ele declara."
bounds.result:
  - In the flow's code. Each case records the version, which is now {version}.
  - No código do fluxo. Cada caso registra a versão, que hoje é {version}.
bounds.failure:
  - A reading or a capability that it has not declared is refused.
  - Uma leitura ou capacidade não declarada é recusada.
bounds.look:
  - That shows that {role} ran. Only its code shows that it keeps to what it must never do.
  - Isso mostra que {role} rodou. Só o código mostra que ele respeita o que nunca deve fazer.
guidance: ["guides", "orienta"]
guidance.purpose:
  - A text for the model of {role}, at version {version}.
  - Um texto para o modelo de {role}, na versão {version}.
guidance.how:
  - "{name} is sent to the model: with each request or, if it is a skill, once the model asks for it."
  - "{name} é enviado ao modelo: em cada consulta ou, se for um procedimento, quando o modelo o pede."
guidance.result:
  - Each request records the name and version of the texts in it.
  - Cada consulta registra o nome e a versão dos textos que levou.
guidance.failure:
  - A model may get a text and not follow it. Its answer must pass the role's checks all the same.
  - Um modelo pode receber um texto e não segui-lo. A resposta tem de passar pelas conferências do papel de todo modo.
guidance.look:
  - Look for {name}, at version {version}, in a request.
  - Procure {name}, na versão {version}, em uma consulta.
knowledge: ["is read", "é lido"]
knowledge.any.name: ["Any collection", "Qualquer coleção"]
knowledge.any:
  - "{role} may search or open whichever collection of the knowledge base it names."
  - "{role} pode buscar ou abrir qualquer coleção da base de conhecimento que indicar."
knowledge.facts:
  - "{role} may ask the knowledge base for `{name}`, as of a time."
  - "{role} pode pedir à base de conhecimento `{name}`, em um dado momento."
knowledge.collection:
  - "{role} may search or open the collection {name}, and those below it."
  - "{role} pode buscar ou abrir a coleção {name}, e as que ficam abaixo dela."
knowledge.authority:
  - It reads with the access roles of the case's requester.
  - Lê com os papéis de acesso de quem abriu o caso.
knowledge.result:
  - The step records what it asked, and a digest of the answer.
  - A etapa registra o que perguntou, e um resumo criptográfico da resposta.
knowledge.failure:
  - If the answer has changed when the case is next taken up, {role} runs again.
  - Se a resposta tiver mudado quando o caso for retomado, {role} roda de novo.
knowledge.failure.effect:
  - If the answer changes later, the effect is not repeated.
  - Se a resposta mudar depois, o efeito não se repete.
knowledge.look:
  - "`lastro case reproduce` lists what {role} asked. That it asked does not show that it found anything."
  - "`lastro case reproduce` lista o que {role} perguntou. Ter perguntado não mostra que achou algo."
inputs: ["supplies", "fornece"]
inputs.name: ["Its inputs", "As suas entradas"]
inputs.purpose:
  - "{role} takes {needs}, and no other role's work."
  - "{role} recebe {needs}, e nenhum outro trabalho dos demais papéis."
inputs.authority:
  - It may cite only what it was shown, word for word.
  - Só pode citar o que lhe foi mostrado, palavra por palavra.
inputs.result: ["Each step records the hashes of its inputs.", "Cada etapa registra os hashes das suas entradas."]
inputs.failure:
  - When its inputs change, the work of {role} is missing again.
  - Quando as entradas mudam, o trabalho de {role} volta a faltar.
inputs.failure.effect:
  - When its inputs change, an effect that was done is not repeated.
  - Quando as entradas mudam, um efeito já realizado não se repete.
files: ["is opened", "é aberto"]
files.name: ["The case's files", "Arquivos do caso"]
files.purpose:
  - "{role} may open the files in its inputs that came as {names}."
  - "{role} pode abrir, das suas entradas, os arquivos que vieram como {names}."
files.authority: ["Any other file is refused.", "Qualquer outro arquivo é recusado."]
files.result:
  - Files are pinned to the case by hash, and the delivery records which were opened.
  - Os arquivos ficam presos ao caso pelo hash, e a entrega registra quais foram abertos.
files.failure:
  - "An unreadable file is not tried again: unless {role} handles it, the role cannot tell."
  - "Um arquivo ilegível não é tentado de novo: se {role} não tratar o erro, o papel não sabe dizer."
files.look:
  - That shows that {role} opened one of them, and not each kind.
  - Isso mostra que {role} abriu um deles, e não cada tipo.
checks:
  - The delivery must fit its type, and cite only what the step was shown.
  - A entrega deve caber no seu tipo, e citar só o que foi mostrado à etapa.
checks.criteria: ["The role's criteria are: {criteria}.", "Os critérios do papel são: {criteria}."]
checks.none: ["The role has no criteria of its own.", "O papel não tem critérios próprios."]
procedure: ["delivers", "entrega"]
procedure.name: ["{slot}, checked", "{slot}, conferido"]
procedure.start: ["The engine, when {role} hands in its work.", "O motor, quando {role} apresenta o trabalho."]
refused: ["goes back", "volta"]
refused.name: ["Work that is refused", "Trabalho reprovado"]
refused.how: ["{role} is told what is missing, and runs again.", "{role} é informado do que falta, e roda de novo."]
refused.result: ["In the case's log. It reaches no other role.", "No registro do caso. Não chega a nenhum outro papel."]
refused.look: ["Look for a refused turn of {role}.", "Procure uma vez reprovada de {role}."]
model: ["asks", "consulta"]
model.name: ["Language model", "Modelo de linguagem"]
model.purpose:
  - Plays {role}. Where the case has no model, the role's own code runs instead.
  - Faz o papel de {role}. Se o caso não tem modelo, roda o código do próprio papel.
model.how:
  - The model gets the guidance and the inputs ({needs}), and answers in the role's type.
  - O modelo recebe a orientação e as entradas ({needs}), e responde no tipo do papel.
model.start: ["{role}, in each turn in which it has a model.", "{role}, a cada vez em que dispõe de um modelo."]
model.authority:
  - It may call only the role's tools. A remote model is not sent what the tenant keeps from leaving.
  - Só pode chamar as ferramentas do papel. Um modelo remoto não recebe o que a organização não deixa sair.
model.result:
  - Each request is a step of the case, with its reply and its tokens.
  - Cada consulta é uma etapa do caso, com a resposta e os tokens.
model.look:
  - Look for a request under {role}, and which model answered it.
  - Procure uma consulta sob {role}, e qual modelo a respondeu.
log: ["records", "registra"]
log.name: ["The case's log", "Registro do caso"]
log.purpose:
  - Keeps each turn of {role}, so that any process can go on from the last finished one.
  - Guarda cada vez de {role}, para que qualquer processo siga da última concluída.
log.how:
  - Each turn of {role} is an event, with its inputs' hashes, its outcome and its cost.
  - Cada vez de {role} é um evento, com os hashes das entradas, o desfecho e o custo.
log.start: ["The engine, when a turn ends.", "O motor, quando uma vez termina."]
log.authority:
  - Events are only added. Each turn draws on the case's budget of {calls:number} calls.
  - Eventos só são acrescentados. Cada vez consome o orçamento do caso, de {calls:number} chamadas.
log.result: ["In the store, chained by hashes.", "No banco, encadeado por hashes."]
log.failure:
  - If the process dies first, the turn of {role} is done again.
  - Se o processo morrer antes, a vez de {role} é refeita.
log.look: ["`lastro case verify` checks the chain.", "`lastro case verify` confere a cadeia."]
again: ["resumes", "retoma"]
again.how:
  - "{role} is called again from what the log holds, with any feedback."
  - "{role} é chamado de novo a partir do registro, com as devolutivas que houver."
again.start:
  - The router, after a failure, a return, a change in its inputs, or a wait.
  - O roteador, após uma falha, uma devolução, uma mudança nas entradas ou uma espera.
again.look:
  - Look for a turn of {role} whose reason is not that it was ready.
  - Procure uma vez de {role} cujo motivo não seja estar pronto.
settled: ["settles a doubt", "resolve a dúvida"]
settled.how:
  - The engine establishes, with no person, that an effect of {role} in doubt was done.
  - O motor estabelece, sem uma pessoa, que um efeito em dúvida de {role} foi realizado.
settled.start:
  - The router, when it finds an intent with no outcome.
  - O roteador, ao achar uma intenção sem desfecho.
settled.look:
  - Look for a delivery of {role} that follows a doubt.
  - Procure uma entrega de {role} que venha após uma dúvida.
declined: ["cannot tell", "não sabe dizer"]
declined.name: ["No answer", "Sem resposta"]
declined.point:
  - What requires {role} does not run. The reason is an open point, for whoever it names or else {owner}.
  - O que exige {role} não roda. O motivo vira pendência, para quem ele indicar ou para {owner}.
declined.chief: ["{chief} is told why {role} has no answer.", "{chief} é informado de por que {role} não tem resposta."]
declined.start:
  - "{role}, when it has no sound answer, or the engine, when its work cannot be accepted."
  - "{role}, quando não tem resposta segura, ou o motor, quando o trabalho não pode ser aceito."
declined.result: ["In the case's log, with the reason.", "No registro do caso, com o motivo."]
declined.look: ["Look for the turn in which {role} could not tell.", "Procure a vez em que {role} não soube dizer."]

# The path, sources and limits
stage.team: ["It may hand work to {names}.", "Pode passar trabalho a {names}."]
stage.output: ["It delivers {gives}.", "Entrega {gives}."]
source.definition: ["The flow's definition", "A definição do fluxo"]
source.definition.about:
  - The roles, types and limits that the code of {flow} declares. It shows what may happen, and proves nothing.
  - Os papéis, tipos e limites que o código de {flow} declara. Mostra o que pode acontecer, e nada prova.
source.log: ["The cases' logs", "Os registros dos casos"]
source.log.about:
  - "Cases of this version that were read: {cases:number}."
  - "Casos desta versão que foram lidos: {cases:number}."
limit.no_case:
  - No case of this version was read, so everything here is only declared.
  - Nenhum caso desta versão foi lido, então tudo aqui é apenas declarado.
limit.solid:
  - Solid means that it happened at least once. It does not mean that the outcome was right, or that the way it fails was tried.
  - Traço contínuo quer dizer que aconteceu ao menos uma vez. Não quer dizer que o resultado estava certo, nem que a falha descrita foi testada.
limit.others:
  - "Cases of other versions prove nothing here, and were left out: {cases:number}."
  - "Casos de outras versões nada provam aqui, e ficaram de fora: {cases:number}."
limit.older:
  - Older cases were not read. The limit was {cases:number}.
  - Os casos mais antigos não foram lidos. O limite foi {cases:number}.
limit.damaged:
  - "These cases were left out, since their logs were altered: {cases}."
  - "Estes casos ficaram de fora, pois os seus registros foram alterados: {cases}."
limit.version:
  - Cases are matched by the flow's name and version. A change to the code that kept version {version} is not noticed.
  - Os casos são associados pelo nome e pela versão do fluxo. Uma mudança no código que manteve a versão {version} não é percebida.
limit.code:
  - What a role's code does apart from the engine is not on the map, and a question or a return that its type does not declare appears only once a case has made it.
  - O que o código de um papel faz à margem do motor não está no mapa, e uma pergunta ou devolução que o seu tipo não declara só aparece depois que um caso a faz.
limit.models:
  - A scripted model exercises a relation as a real one does. The cited case says which answered.
  - Um modelo roteirizado exercita uma relação como um modelo real. O caso citado diz qual respondeu.
limit.calls: ["A case may make {calls:number} calls.", "Um caso pode fazer {calls:number} chamadas."]
limit.seconds: ["Its roles may take {most:number} s.", "Os seus papéis podem levar {most:number} s."]
limit.tokens: ["It may use {most:number} tokens.", "Pode usar {most:number} tokens."]
limit.cost: ["Its models may cost {most:number}.", "Os seus modelos podem custar {most:number}."]
limit.content:
  - The map holds the ids of cases, and none of their content.
  - O mapa traz os identificadores dos casos, e nada do seu conteúdo.
limit.design:
  - This is a design. No case has exercised any of it.
  - Isto é um desenho. Nenhum caso exercitou parte alguma dele.

# Faults in a design
fault: ["Line {line}, {place}: {fault}", "Linha {line}, {place}: {fault}"]
fault.more: ["And {count} more.", "E mais {count}."]
fault.missing: ["it is missing.", "está faltando."]
fault.unknown: ["there is no such field.", "esse campo não existe."]
fault.text:
  - give it some text, or one for `en` and one for `pt`.
  - informe um texto, ou um para `en` e outro para `pt`.
fault.list: ["it must be a list.", "deve ser uma lista."]
fault.empty: ["list at least one.", "liste ao menos um."]
fault.mapping: ["it must be a set of fields, as in `title: ...`.", "deve ser um conjunto de campos, como `title: ...`."]
fault.choice: ["use one of {choices}.", "use um destes: {choices}."]
fault.repeated: ["the id {id} is already taken.", "o id {id} já está em uso."]
fault.proven: ["a design only proposes, so leave this out.", "um desenho apenas propõe, então omita isto."]
fault.no_component: ["there is no component {id}.", "não existe o componente {id}."]
fault.no_whole: ["there is no component {id} in the system view.", "não existe o componente {id} na vista do sistema."]
fault.no_claim: ["there is no relation or component {id}.", "não existe relação nem componente {id}."]
fault.no_source: ["there is no source {id}.", "não existe a fonte {id}."]
fault.near: ["Did you mean {id}?", "Quis dizer {id}?"]
fault.crowded:
  - a view has more than {most} components and relations. Put some `inside` others.
  - uma vista tem mais de {most} componentes e relações. Ponha alguns dentro de outros, com `inside`.

# The page
status.exercised: ["exercised", "exercitado"]
status.declared: ["only declared", "só declarado"]
status.proposed: ["proposed", "proposto"]
standing.case: ["exercised by case {case}", "exercitado pelo caso {case}"]
standing.declared:
  - No recorded case of this version has exercised it.
  - Nenhum caso registrado desta versão o exercitou.
standing.proposed:
  - It is part of a design, with no proof of operation.
  - Faz parte de um desenho, sem prova de operação.
standing.event:
  - ", event {event}. Cases that did: {cases:number}."
  - ", evento {event}. Casos que o fizeram: {cases:number}."
tally:
  - "{exercised} of {total} relations exercised by a recorded case."
  - "{exercised} de {total} relações exercitadas por um caso registrado."
tally.inside:
  - "The system view has {system}, and the other {inside} are in the views inside."
  - "A vista do sistema tem {system}, e as outras {inside} estão nas vistas por dentro."
kind.person: ["person", "pessoa"]
kind.agent: ["agent", "agente"]
kind.role: ["role", "papel"]
kind.model: ["model role", "papel de IA"]
kind.record: ["record", "registro"]
kind.system: ["system", "sistema"]
kind.guidance: ["guidance", "orientação"]
kind.knowledge: ["knowledge", "conhecimento"]
kind.sources: ["sources", "fontes"]
kind.procedure: ["procedure", "procedimento"]
kind.tools: ["tools", "ferramentas"]
kind.continuity: ["continuity", "continuidade"]
kind.information: ["information", "informação"]
kind.control: ["control", "controle"]
kind.dependency: ["dependency", "dependência"]
kind.reply: ["reply", "resposta"]
kind.return: ["return", "retorno"]
field.purpose: ["Its part in the work", "Papel no trabalho"]
field.contribution: ["How it contributes", "Como contribui"]
field.how: ["How it happens", "Como acontece"]
field.started_by: ["Who or what starts it", "Quem ou o que inicia"]
field.authority: ["Authority and reach", "Autoridade e alcance"]
field.result: ["Where the result stays", "Onde fica o resultado"]
field.failure: ["Failure and recovery", "Falha e recuperação"]
field.check: ["How to check it", "Como conferir"]
field.input: ["Input", "Entrada"]
field.transformation: ["Transformation", "Transformação"]
field.output: ["Output", "Saída"]
field.exception: ["Exception and return", "Exceção e retorno"]
field.source: ["Source", "Fonte"]
field.audience: ["Audience", "Público"]
field.scope: ["Scope", "Escopo"]
field.out_of_scope: ["Out of scope", "Fora do escopo"]
page.title: ["Map of {title}", "Mapa de {title}"]
page.version: ["version {version}", "versão {version}"]
page.case: ["Case", "Caso"]
page.views: ["Views", "Vistas"]
page.system: ["The system", "O sistema"]
page.inside: ["Inside {name}", "{name} por dentro"]
page.insides: ["Inside", "Por dentro"]
page.lacks: ["It declares no: {aspects}.", "Não declara: {aspects}."]
page.components: ["Components", "Componentes"]
page.relations: ["Relations", "Relações"]
page.path: ["Step by step", "Passo a passo"]
page.sources: ["Sources", "Fontes"]
page.limits: ["Limits", "Limites"]
page.selection: ["Selection", "Seleção"]
page.hint:
  - Choose a box or a line to see how it works, and what backs it. From the keyboard, a box lists its relations, and Esc goes back to the drawing.
  - Escolha uma caixa ou uma linha para ver como funciona, e o que a sustenta. Pelo teclado, cada caixa lista as suas relações, e Esc volta ao desenho.
page.everything: ["Read everything", "Ler tudo"]
page.previous: ["Previous", "Anterior"]
page.next: ["Next", "Próximo"]
page.close: ["Close", "Fechar"]
legend.solid: ["Solid: a recorded case exercised it", "Contínuo: um caso registrado o exercitou"]
legend.declared: ["Dashed: only declared", "Tracejado: só declarado"]
legend.proposed: ["Dashed: proposed", "Tracejado: proposto"]
legend.return: ["Brown: work that goes back", "Marrom: trabalho que volta"]
legend.chosen: ["Blue: your selection", "Azul: a sua seleção"]
