# A synthetic design: two agents that work together through one queue. Nothing here is code.
#   lastro map examples/design/shared-queue.yaml --out map.html
title: {en: Two agents and a shared queue, pt: Dois agentes e uma fila compartilhada}
version: 0.1.0
purpose:
  en: A reviewer checks an agenda against its note, and asks a planner for help. Filing that request starts nobody, so a person must.
  pt: Um revisor confere uma pauta com a sua nota e pede ajuda a um planejador. Registrar o pedido não inicia ninguém, e isso cabe a uma pessoa.
audience: {en: Whoever sets up or uses an AI agent., pt: Quem monta ou usa um agente de IA.}
scope: {en: "One imagined request, from its filing to the use of its answer.", pt: "Um pedido imaginário, do registro ao uso da resposta."}
out_of_scope: {en: "Schedules, triggers, calls from one project to another, accounts and deployment.", pt: "Agendas, gatilhos, chamadas de um projeto a outro, contas e implantação."}

components:
  - id: person
    kind: person
    name: {en: Person in charge, pt: Pessoa responsável}
    purpose:
      en: Asks for the review, and decides what to do with it.
      pt: Pede a revisão e decide o que fazer com ela.
    contribution:
      en: Starts every session by hand, and takes any decision that goes beyond the request.
      pt: Inicia cada sessão à mão e toma toda decisão que vá além do pedido.
    source: scenario
  - id: reviewer
    kind: agent
    name: {en: Review agent, pt: Agente de revisão}
    purpose: {en: Checks what a text claims against its sources., pt: Confere o que um texto afirma com as suas fontes.}
    contribution:
      en: Finds where the agenda departs from the note, says why, and offers a correction.
      pt: Acha onde a pauta se afasta da nota, diz por quê e oferece uma correção.
    source: scenario
  - id: planner
    kind: agent
    name: {en: Planning agent, pt: Agente de planejamento}
    purpose: {en: Works on the demands that are addressed to it., pt: Atende às demandas que lhe são endereçadas.}
    contribution:
      en: Once a person has started it, it reads the item, does its part, and answers in the same item.
      pt: Iniciado por uma pessoa, lê o item, faz a sua parte e responde no mesmo item.
    source: scenario
  - id: queue
    kind: record
    name: {en: Shared queue, pt: Fila compartilhada}
    purpose: {en: Keeps one record for each demand., pt: Guarda um registro para cada demanda.}
    contribution:
      en: A record has the recipient, context, sources, expected result, status and answer. Writing it wakes nobody.
      pt: O registro tem destinatário, contexto, fontes, resultado esperado, situação e resposta. Gravá-lo não acorda ninguém.
    source: scenario
  - id: guidance
    kind: guidance
    inside: reviewer
    name: {en: How to act, pt: Como atuar}
    purpose:
      en: Keeps reviewing a text apart from deciding its subject.
      pt: Separa revisar um texto de decidir o seu assunto.
    contribution:
      en: Tells the agent to grasp the request, go to the sources and conclude. Tidying an agenda approves nothing in it.
      pt: Manda entender o pedido, ir às fontes e concluir. Arrumar uma pauta não aprova nada nela.
    source: scenario
  - id: criteria
    kind: knowledge
    inside: reviewer
    name: {en: Criteria, pt: Critérios}
    purpose: {en: Tells a planned discussion from a decision., pt: Diferencia uma discussão marcada de uma decisão.}
    contribution:
      en: "\"We will discuss it\" does not back \"it was approved\". A missing source is a gap to report, never to fill."
      pt: "\"Vamos discutir\" não sustenta \"foi aprovado\". Fonte que falta é lacuna a apontar, nunca a preencher."
    source: scenario
  - id: papers
    kind: sources
    inside: reviewer
    name: {en: Agenda and its note, pt: Pauta e a sua nota}
    purpose: {en: "Hold the claims, and what should back them.", pt: Trazem as afirmações e o que deveria sustentá-las.}
    contribution:
      en: The agenda calls a launch approved, and the note only puts it up for discussion.
      pt: A pauta dá um lançamento por aprovado, e a nota só o põe em discussão.
    source: scenario
  - id: method
    kind: procedure
    inside: reviewer
    name: {en: Review method, pt: Método de revisão}
    purpose: {en: "Orders the work: compare, correct, check.", pt: "Ordena o trabalho: comparar, corrigir, conferir."}
    contribution:
      en: Ties each change to a passage. It is an illustration, and no installed skill.
      pt: Liga cada mudança a um trecho. É uma ilustração, e não uma skill instalada.
    source: scenario
  - id: files
    kind: tools
    inside: reviewer
    name: {en: Reading and saving, pt: Ler e salvar}
    purpose: {en: Brings the documents in and takes the result out., pt: Traz os documentos e leva o resultado.}
    contribution:
      en: "Both must be tried on the real files and folder: having a tool shows nothing of what it did."
      pt: "Ambos devem ser testados nos arquivos e na pasta reais: ter a ferramenta nada mostra do que ela fez."
    source: scenario
  - id: bookmark
    kind: continuity
    inside: reviewer
    name: {en: Where the review stands, pt: Em que pé está a revisão}
    purpose: {en: Lets a later session carry on., pt: Deixa outra sessão continuar.}
    contribution:
      en: Notes the case, the documents' editions, the result so far, the gaps and the next move. It helps only if it is read.
      pt: Anota o caso, a edição dos documentos, o resultado até ali, as lacunas e o próximo passo. Só ajuda se for lido.
    source: scenario

relations:
  - id: request
    from: person
    to: reviewer
    kind: control
    label: {en: asks for a review, pt: pede a revisão}
    how: {en: "In a conversation, with the documents attached.", pt: "Em uma conversa, com os documentos anexos."}
    started_by: {en: "The person, in so many words.", pt: "A pessoa, de modo expresso."}
    authority: {en: To review and to draft. Not to send anything., pt: Revisar e redigir. Não inclui enviar nada.}
    result: {en: "In the request, beside its documents.", pt: "No pedido, junto dos documentos."}
    failure:
      en: If it is unclear which agenda is meant, ask before changing any.
      pt: Se não estiver claro qual é a pauta, perguntar antes de mexer em alguma.
    check:
      en: The request, the documents and the agent are the intended ones.
      pt: O pedido, os documentos e o agente são os pretendidos.
    source: scenario
  - id: file
    from: reviewer
    to: queue
    kind: information
    label: {en: files a demand, pt: registra a demanda}
    how:
      en: It writes a new item, or hands it to the person to write.
      pt: Grava um item novo, ou o entrega para a pessoa gravar.
    started_by:
      en: The reviewer, on finding that the request needs planning.
      pt: O revisor, ao ver que o pedido exige planejamento.
    authority:
      en: To say what it needs. Not to start the planner.
      pt: Dizer do que precisa. Não inclui iniciar o planejador.
    result:
      en: In one item, with a lasting id, a recipient, sources and a status.
      pt: Em um item, com id duradouro, destinatário, fontes e situação.
    failure:
      en: If it cannot write, it leaves the item ready and does not say that it arrived.
      pt: Se não puder gravar, deixa o item pronto e não diz que ele chegou.
    check: {en: "Read the item back from the queue, field by field.", pt: "Ler o item de volta na fila, campo a campo."}
    source: scenario
  - id: start
    from: person
    to: planner
    kind: control
    label: {en: starts its session, pt: inicia a sessão}
    how:
      en: The person opens a session, gives it its guidance and points it at the queue.
      pt: A pessoa abre uma sessão, dá-lhe a orientação e aponta a fila.
    started_by: {en: "The person, by hand. The queue fires nothing.", pt: "A pessoa, à mão. A fila nada dispara."}
    authority: {en: "To have this demand worked, and no more.", pt: "Fazer atender esta demanda, e nada além."}
    result:
      en: In the demand's status, with what the session was given.
      pt: Na situação da demanda, com o que a sessão recebeu.
    failure:
      en: If the guidance did not arrive, fetch it before any work.
      pt: Se a orientação não chegou, buscá-la antes de qualquer trabalho.
    check:
      en: See that the session is open, and what it really received.
      pt: Ver que a sessão está aberta, e o que de fato recebeu.
    source: scenario
  - id: take
    from: planner
    to: queue
    kind: information
    label: {en: reads the demand, pt: lê a demanda}
    how: {en: The open session reads the item., pt: A sessão aberta lê o item.}
    started_by:
      en: The planner, once it is started and told to look.
      pt: O planejador, depois de iniciado e instruído a olhar.
    authority:
      en: To read what is addressed to it, and do what that asks.
      pt: Ler o que lhe é endereçado e fazer o que ali se pede.
    result: {en: In the same item., pt: No mesmo item.}
    failure:
      en: An item that is done is not done again, and an incomplete one gets a question.
      pt: Item já atendido não se refaz, e item incompleto recebe uma pergunta.
    check:
      en: The session can name the right id, request and sources.
      pt: A sessão sabe dizer o id, o pedido e as fontes certos.
    source: scenario
  - id: answer
    from: planner
    to: queue
    kind: information
    label: {en: writes the answer, pt: grava a resposta}
    how:
      en: It adds its work and the new status to the item.
      pt: Acrescenta ao item o seu trabalho e a nova situação.
    started_by: {en: "The planner, when it finishes or is held up.", pt: "O planejador, ao terminar ou ficar impedido."}
    authority:
      en: To answer this demand. A new commitment needs its own permission.
      pt: Responder a esta demanda. Compromisso novo pede permissão própria.
    result: {en: "In the same item, with no copy in a second list.", pt: "No mesmo item, sem cópia em outra lista."}
    failure:
      en: If saving fails, the update is kept ready and not marked as delivered.
      pt: Se a gravação falhar, a atualização fica pronta e não consta como entregue.
    check: {en: "Read the item back, and open what it links to.", pt: Ler o item de volta e abrir o que ele aponta.}
    source: scenario
  - id: collect
    from: reviewer
    to: queue
    kind: information
    label: {en: collects the answer, pt: busca a resposta}
    how: {en: The reviewer reads the queue again., pt: O revisor lê a fila de novo.}
    started_by: {en: "The person, by asking it to carry on.", pt: "A pessoa, ao pedir que continue."}
    authority:
      en: To use the answer in this case, with its source and its limits.
      pt: Usar a resposta neste caso, com a sua fonte e os seus limites.
    result:
      en: In the demand, and in the review that links to it.
      pt: Na demanda, e na revisão que aponta para ela.
    failure:
      en: With no answer, it says that it waits, does what it can alone, and makes nothing up.
      pt: Sem resposta, diz que espera, faz o que pode sozinho e nada inventa.
    check: {en: The review uses the answer to this very demand., pt: A revisão usa a resposta desta mesma demanda.}
    source: scenario
  - id: guides
    from: guidance
    to: reviewer
    kind: knowledge
    label: {en: guides, pt: orienta}
    how: {en: "The text is given at the start, or read on request.", pt: "O texto é dado no início, ou lido a pedido."}
    started_by: {en: "The person, on opening the session.", pt: "A pessoa, ao abrir a sessão."}
    authority:
      en: It bounds the review, and grants no business decision.
      pt: Delimita a revisão e não concede decisão de negócio.
    result: {en: The demand notes which edition was used., pt: A demanda anota qual edição foi usada.}
    failure:
      en: If the text is missing, get it before concluding anything that depends on it.
      pt: Se o texto faltar, obtê-lo antes de concluir o que dependa dele.
    check:
      en: Compare what the session received with how it acted.
      pt: Comparar o que a sessão recebeu com o modo como agiu.
    source: scenario
  - id: weighs
    from: criteria
    to: reviewer
    kind: knowledge
    label: {en: gives criteria, pt: dá critérios}
    how:
      en: The agent reads the criteria that apply, and uses them.
      pt: O agente lê os critérios que cabem e os aplica.
    started_by: {en: Two statements that differ., pt: Duas afirmações que diferem.}
    authority: {en: "To judge the difference, within this review.", pt: "Julgar a diferença, dentro desta revisão."}
    result: {en: In the reason given for each change., pt: No motivo dado a cada mudança.}
    failure:
      en: With no criterion, it says so. Sounding likely is not enough.
      pt: Sem critério, diz isso. Parecer provável não basta.
    check: {en: The review says why a discussion is no approval., pt: A revisão diz por que discutir não é aprovar.}
    source: scenario
  - id: supplies
    from: papers
    to: reviewer
    kind: information
    label: {en: supplies the texts, pt: fornece os textos}
    how: {en: Their content reaches the session., pt: O conteúdo deles chega à sessão.}
    started_by: {en: The request for a review., pt: O pedido de revisão.}
    authority:
      en: To read these two documents, for this review.
      pt: Ler estes dois documentos, para esta revisão.
    result: {en: The demand names each document and its edition., pt: A demanda nomeia cada documento e a sua edição.}
    failure:
      en: An unreadable note is reported as missing, and no decision is assumed.
      pt: Nota ilegível é dada como ausente, e nenhuma decisão se presume.
    check:
      en: Hold the review against the passages that it quotes.
      pt: Pôr a revisão ao lado dos trechos que ela cita.
    source: scenario
  - id: structures
    from: method
    to: reviewer
    kind: knowledge
    label: {en: orders the work, pt: ordena o trabalho}
    how:
      en: The agent follows the same steps in every comparison.
      pt: O agente segue os mesmos passos em toda comparação.
    started_by: {en: A request to check a text against sources., pt: Um pedido para conferir um texto com fontes.}
    authority: {en: To write the revision and its reasons., pt: Escrever a versão revista e os seus motivos.}
    result: {en: The demand keeps the method and what came of it., pt: A demanda guarda o método e o que dele saiu.}
    failure:
      en: If a step falls short, go back to the criterion or source behind it.
      pt: Se um passo não bastar, voltar ao critério ou à fonte por trás dele.
    check: {en: Each correction has a reason and a reference., pt: Cada correção tem motivo e referência.}
    source: scenario
  - id: enables
    from: files
    to: reviewer
    kind: dependency
    label: {en: reads and saves, pt: lê e salva}
    how:
      en: By opening the inputs and writing to an allowed folder, where it can.
      pt: Abrindo os insumos e gravando em pasta permitida, quando possível.
    started_by: {en: "The agent, as the request requires.", pt: "O agente, conforme o pedido exige."}
    authority:
      en: Only the given documents, and what is made from them.
      pt: Só os documentos dados, e o que se faz a partir deles.
    result: {en: In the folder chosen for the demand., pt: Na pasta escolhida para a demanda.}
    failure:
      en: If it cannot write, it gives the person the content and where it goes.
      pt: Se não puder gravar, dá à pessoa o conteúdo e o lugar dele.
    check:
      en: Open the saved file, and compare it with what was made.
      pt: Abrir o arquivo salvo e compará-lo com o que foi feito.
    source: scenario
  - id: keeps
    from: reviewer
    to: bookmark
    kind: information
    label: {en: notes where it is, pt: anota onde parou}
    how:
      en: It writes to the case's record, or has the person do so.
      pt: Grava no registro do caso, ou pede que a pessoa grave.
    started_by: {en: "The end of the review, or a break in it.", pt: "O fim da revisão, ou uma interrupção."}
    authority: {en: To keep what carrying on will need., pt: Guardar o que a retomada vai exigir.}
    result: {en: "In the case's record, gaps included.", pt: "No registro do caso, lacunas inclusive."}
    failure:
      en: If saving fails, it hands over the update and does not call it saved.
      pt: Se a gravação falhar, entrega a atualização e não a dá por salva.
    check:
      en: Read the record back, and see that it is the latest.
      pt: Ler o registro de volta e ver se é o mais recente.
    source: scenario
  - id: resumes
    from: bookmark
    to: reviewer
    kind: return
    label: {en: lets it carry on, pt: permite continuar}
    how: {en: A new session reads the case's record., pt: Uma sessão nova lê o registro do caso.}
    started_by:
      en: The person, who reopens the work and supplies the record.
      pt: A pessoa, que reabre o trabalho e fornece o registro.
    authority: {en: "To carry on, as far as today's request goes.", pt: "Continuar, até onde vai o pedido de hoje."}
    result: {en: In the case's present state., pt: No estado atual do caso.}
    failure:
      en: A record that is out of date is checked against its source first.
      pt: Registro desatualizado é antes conferido com a fonte.
    check:
      en: A fresh session can say what holds and what comes next.
      pt: Uma sessão nova sabe dizer o que vale e o que vem a seguir.
    source: scenario

path:
  - at: file
    title: {en: File the demand, pt: Registrar a demanda}
    input: {en: "A need, and its context.", pt: Uma necessidade e o seu contexto.}
    transformation:
      en: Write an item that says for whom, from which sources, and what is expected.
      pt: Gravar um item que diga para quem, com que fontes e o que se espera.
    output:
      en: The demand is in the queue, and nobody is working on it.
      pt: A demanda está na fila, e ninguém trabalha nela.
    exception:
      en: If it cannot be written, the person gets it ready to paste.
      pt: Se não der para gravar, a pessoa o recebe pronto para colar.
  - at: start
    title: {en: Start the recipient, pt: Iniciar o destinatário}
    input: {en: "The item, and the planner's guidance.", pt: O item e a orientação do planejador.}
    transformation:
      en: The person opens the session, and tells it to look at the queue.
      pt: A pessoa abre a sessão e manda olhar a fila.
    output:
      en: An open session. What it received is yet to be checked.
      pt: Uma sessão aberta. Falta conferir o que recebeu.
    exception:
      en: If nobody starts it, the item waits for good.
      pt: Se ninguém a iniciar, o item espera para sempre.
  - at: take
    title: {en: Read the demand, pt: Ler a demanda}
    input: {en: An open session that can reach the queue., pt: Uma sessão aberta que alcança a fila.}
    transformation:
      en: Read the item whole, and see whether it is already done.
      pt: Ler o item inteiro e ver se já foi atendido.
    output: {en: "The right demand, ready to be worked.", pt: "A demanda certa, pronta para o trabalho."}
    exception:
      en: With no access, say so, and work from a supplied copy if that is enough.
      pt: Sem acesso, avisar, e trabalhar com uma cópia fornecida se ela bastar.
  - at: answer
    title: {en: Answer, pt: Responder}
    input: {en: "The plan, or what holds it up.", pt: "O plano, ou o que o impede."}
    transformation:
      en: Write it in the same item, and link the work.
      pt: Gravá-lo no mesmo item e vincular o trabalho.
    output: {en: An answer that can be found., pt: Uma resposta que se pode achar.}
    exception:
      en: A failed write leaves an update ready, and no claim of delivery.
      pt: Uma gravação que falha deixa a atualização pronta, sem alegar entrega.
  - at: collect
    title: {en: Carry on with the review, pt: Continuar a revisão}
    input: {en: "The answer, in the original demand.", pt: "A resposta, na demanda original."}
    transformation: {en: The reviewer reads it and works it in., pt: O revisor a lê e a incorpora.}
    output: {en: The review goes on from where it stopped., pt: A revisão segue de onde parou.}
    exception:
      en: If the answer is missing or conflicts, ask about that part alone.
      pt: Se a resposta faltar ou conflitar, perguntar só sobre essa parte.

sources:
  - id: scenario
    version: 0.1.0
    title: {en: An imagined scenario, pt: Um cenário imaginário}
    description:
      en: This file, and nothing else. It shows that the design hangs together, and not that it works or is allowed.
      pt: Este arquivo, e nada mais. Mostra que o desenho é coerente, e não que funciona ou é permitido.

limits:
  - en: It shows no direct call, no synchronisation, and no polling or schedule.
    pt: Não mostra chamada direta, sincronização, consulta periódica nem agenda.
  - en: To replace the manual start with a schedule, first establish who runs it, what it receives, its access and authority, and how a run is proved.
    pt: Para trocar o início manual por uma agenda, é preciso antes saber quem a executa, o que recebe, o seu acesso e a sua autoridade, e como se prova uma execução.
  - en: The queue alone says where a demand stands. The reviewer's own record only points to it.
    pt: Só a fila diz em que pé está uma demanda. O registro do revisor apenas aponta para ela.
  - en: Where demands are rare, the person can just pass a document along. A queue pays only if less is lost, or progress can be followed.
    pt: Se as demandas são raras, a pessoa pode só repassar um documento. A fila compensa apenas se menos se perde, ou se dá para acompanhar o andamento.
  - en: Real use needs each handoff and the deployment to be tried first. No account is set up here.
    pt: O uso real exige testar antes cada passagem e a implantação. Nenhuma conta é configurada aqui.
