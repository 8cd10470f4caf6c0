"""Every command has its route, or a reason to have none."""

import typer

from lastro.cli.app import app as commands

ROUTES = """
run                     POST /flows/{flow}/cases
audit                   POST /flows/{flow}/cases, POST /audits/months, GET /cases/{case}/outputs/{output}
factcheck               POST /flows/{flow}/cases, POST /factchecks/pairs
case list               GET /cases
case show               GET /cases/{case}
case resume             POST /cases/{case}/resume
case verify             GET /cases/{case}/verification
case cancel             POST /cases/{case}/cancel
case supply             POST /cases/{case}/supply
case fork               POST /cases/{case}/fork
case replay             GET /cases/{case}/replay
review list             GET /reviews
review show             GET /reviews/{review}
review decide           POST /reviews/{review}/decide, POST /reviews/decide
metrics                 GET /metrics
check                   GET /flows/{flow}/checks
map                     GET /flows/{flow}/map
bottlenecks             POST /bottlenecks
sample plan             PUT /samples/{flow}, DELETE /samples/{flow}
sample draw             POST /samples/{flow}/draw
sample list             GET /samples
demand add              POST /demands
demand list             GET /demands
demand show             GET /demands/{demand}, GET /demands/{demand}/files/{sha256}
demand take             POST /demands/{demand}/take
demand answer           POST /demands/{demand}/answer
demand ask              POST /demands/{demand}/ask
demand clarify          POST /demands/{demand}/clarify
demand release          POST /demands/{demand}/release
demand withdraw         POST /demands/{demand}/withdraw
demand work             POST /recipients/{role}/work
demand auto             GET /recipients, PUT /recipients/{role}, DELETE /recipients/{role}
bill show               GET /cases/{case}/result
bill decide             POST /audits/{case}/decide, POST /audits/{case}/sheet
bill supply             POST /cases/{case}/supply
bill sign               POST /audits/{case}/sign
bill reopen             POST /audits/{case}/reopen
tiss validate           POST /tiss/validate
tiss demonstrativo      POST /audits/{case}/demonstrativo
tiss check              POST /flows/{flow}/cases
tiss recurso            POST /flows/{flow}/cases, POST /appeals/{case}/recurso
contract propose        POST /flows/{flow}/cases
contract confirm        POST /contracts/confirm
contract show           POST /contracts/terms
voucher run             POST /flows/{flow}/cases
voucher apply           POST /vouchers/{case}/apply
voucher show            GET /cases/{case}/result, GET /vouchers/{case}/stages/{stage}
permit check            POST /permits/{permit}/check
permit release          POST /permits/{permit}/release
permit sign             POST /permits/{permit}/sign
permit rules            GET /permits/rules, GET /permits/rules/{file}, POST /permits/rules
permit templates        GET /permits/templates
permit load             POST /permits/sheets
permit watch            POST /permits/watch
permit notices          GET /permits/notices
permit expiring         GET /permits/expiring
search                  GET /search, POST /search
ask                     POST /ask
search-eval             POST /search/evaluate
queries                 GET /queries
docs add                POST /documents
docs list               GET /documents
docs show               GET /documents/{document}, GET /documents/{document}/versions/{version}/file
docs revoke             POST /documents/{document}/revoke
docs reviewed           POST /documents/{document}/reviewed
docs embed              POST /documents/embed
sources add             POST /sources
sources list            GET /sources
sources revoke          POST /sources/{source}/revoke
sources policy          GET /policies, POST /policies
facts get               GET /facts
facts show              GET /records/{record}
facts history           GET /facts/history
facts conflicts         GET /facts/conflicts
facts related           GET /facts/related
facts find              GET /entities
facts add               POST /facts
facts revoke            POST /records/{record}/revoke
facts certify           POST /facts/certify
facts due               GET /facts/due
facts settle            POST /records/{record}/settle
facts correct           POST /facts/correct
facts validate          POST /records/{record}/validate
events add              POST /events
events apply            POST /events/apply
events list             GET /events
events out              GET /events/out
events map              POST /events/mappings
events unmap            DELETE /events/mappings/{mapping}
events subscribe        PUT /events/subscriptions/{flow}
events unsubscribe      DELETE /events/subscriptions/{flow}
events rules            GET /events/rules
connectors list         GET /connectors
connectors run          POST /connectors/run
connectors health       GET /connectors/health
connectors aside        GET /connectors/aside
connectors discard      DELETE /connectors/aside/{aside}
alerts list             GET /alerts
alerts acknowledge      POST /alerts/{alert}/acknowledge
duties list             GET /duties
duties run              POST /duties/run
capabilities            GET /capabilities
drift                   POST /drift
knowledge health        GET /knowledge/health
knowledge snapshot      POST /knowledge/snapshots
knowledge bundle        POST /knowledge/bundles
knowledge snapshots     GET /knowledge/snapshots
knowledge verify        GET /knowledge/snapshots/{snapshot}/verification
knowledge rollback      POST /knowledge/snapshots/{snapshot}/rollback
knowledge check-index   GET /knowledge/index
knowledge reindex       POST /knowledge/reindex
case reproduce          GET /cases/{case}/reproduction
case evidence           GET /cases/{case}/evidence
privacy erase           POST /privacy/erase
privacy receipts        GET /privacy/receipts
privacy retention       PUT /privacy/retention/flows/{flow}, DELETE /privacy/retention/flows/{flow}
glossary add            PUT /glossary/{term}
glossary list           GET /glossary
glossary remove         DELETE /glossary/{term}
settings zone           GET /settings/zone, PUT /settings/zone
settings remote-models  GET /settings/remote-models, PUT /settings/remote-models
"""

WITHOUT_A_ROUTE = {
    "serve": "It is a process.",
    "worker": "It is a process.",
    "mcp": "It is a process. The server has /mcp.",
    "demo": "It puts a synthetic case in the store, to try an installation.",
    "doctor": "It describes the machine, and must work where the server cannot start.",
    "backup": "It copies every tenant and every credential, outside access control.",
    "restore": "It makes a store, where no server is running yet.",
    "new": "It writes source code.",
    "eval": "It runs a folder of cases, which may name any path or address.",
    "case export": "It writes real data to a folder, outside access control.",
    "token": "A credential must not make or end credentials.",
    "user": "A credential must not make or end credentials.",
    "connectors add": "It names URLs and server paths.",
    "connectors remove": "The operator declares connectors, and the next start would bring it back.",
    "privacy erase-tenant": "It ends the tenant, its credentials included.",
    "demand apply": "It reads the server paths in an update. A client sends its request again.",
}


def names_of(command, above=()):
    for name, each in command.commands.items():
        yield from names_of(each, (*above, name)) if hasattr(each, "commands") else [" ".join((*above, name))]


def test_every_command_has_a_route_or_a_reason(app):
    routes = {line[:24].strip(): line[24:].split(", ") for line in ROUTES.strip().splitlines()}
    described = {f"{method.upper()} {path}" for path, methods in app.openapi()["paths"].items() for method in methods}
    names = set(names_of(typer.main.get_command(commands)))
    excused = {name for name in names if {name, name.split()[0]} & WITHOUT_A_ROUTE.keys()}

    assert names - excused == routes.keys()
    assert {route.replace(" ", " /v1") for each in routes.values() for route in each} <= described
