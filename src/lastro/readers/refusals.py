"""Why a file of any kind cannot be read."""

from lastro.core.errors import Problem

EMPTY = Problem(
    "file_empty",
    en=("{file} has nothing to read.", "Check that it was saved or downloaded whole."),
    pt=("{file} não tem nada para ler.", "Confira se ele foi salvo ou baixado por inteiro."),
)
ENCRYPTED = Problem(
    "file_encrypted",
    en=("{file} is protected by a password.", "Open it with the password and save a copy without one."),
    pt=("{file} está protegido por senha.", "Abra-o com a senha e salve uma cópia sem ela."),
)
DAMAGED = Problem(
    "file_damaged",
    en=("{file} is damaged or incomplete.", "Get it again, or open it in its own program and save a copy."),
    pt=(
        "{file} está danificado ou incompleto.",
        "Obtenha-o de novo, ou abra-o no programa de origem e salve uma cópia.",
    ),
)
TOO_DEEP = Problem(
    "file_too_deep",
    en=("{file} has lists, quotations or elements nested too deep.", "Flatten them, or save it as PDF or plain text."),
    pt=(
        "{file} tem listas, citações ou elementos aninhados em níveis demais.",
        "Reduza os níveis, ou salve-o como PDF ou texto simples.",
    ),
)
UNSUPPORTED = Problem(
    "file_unsupported",
    en=("{file} is not in a format that can be read here.", "Save it as PDF, DOCX, HTML, Markdown, text, CSV or XLSX."),
    pt=("{file} não está em um formato lido aqui.", "Salve-o como PDF, DOCX, HTML, Markdown, texto, CSV ou XLSX."),
)
