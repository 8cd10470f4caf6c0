"""What a hospital bills. The names are ordinary ones; codes and prices are drawn for each admission."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Drug:
    name: str
    strength: int
    unit: str
    form: str
    route: str
    brand: str

    def __str__(self) -> str:
        return f"{self.name} {self.strength} {self.unit} {self.form}"


@dataclass(frozen=True)
class Item:
    kind: str
    table: str
    code: str
    description: str
    price: Decimal
    spoken: str = ""
    """What the ward calls it."""
    drug: Drug | None = None


DRUGS = [
    Drug("Dipirona", 1, "g", "ampola", "EV", "Novalgina"),
    Drug("Cefazolina", 1, "g", "frasco-ampola", "EV", "Kefazol"),
    Drug("Ceftriaxona", 1, "g", "frasco-ampola", "EV", "Rocefin"),
    Drug("Tramadol", 50, "mg", "ampola", "EV", "Tramal"),
    Drug("Ondansetrona", 4, "mg", "ampola", "EV", "Zofran"),
    Drug("Cetoprofeno", 100, "mg", "frasco-ampola", "EV", "Profenid"),
    Drug("Omeprazol", 40, "mg", "frasco-ampola", "EV", "Losec"),
    Drug("Enoxaparina", 40, "mg", "seringa preenchida", "SC", "Clexane"),
    Drug("Metoclopramida", 10, "mg", "ampola", "EV", "Plasil"),
    Drug("Furosemida", 20, "mg", "ampola", "EV", "Lasix"),
    Drug("Hidrocortisona", 100, "mg", "frasco-ampola", "EV", "Solu-Cortef"),
    Drug("Vancomicina", 500, "mg", "frasco-ampola", "EV", "Vancocina"),
    Drug("Meropenem", 500, "mg", "frasco-ampola", "EV", "Meronem"),
    Drug("Clindamicina", 300, "mg", "ampola", "EV", "Dalacin"),
    Drug("Metronidazol", 500, "mg", "bolsa", "EV", "Flagyl"),
    Drug("Bromoprida", 10, "mg", "ampola", "EV", "Digesan"),
    Drug("Tenoxicam", 20, "mg", "frasco-ampola", "EV", "Tilatil"),
    Drug("Escopolamina", 20, "mg", "ampola", "EV", "Buscopan"),
    Drug("Losartana", 50, "mg", "comprimido", "VO", "Cozaar"),
    Drug("Captopril", 25, "mg", "comprimido", "VO", "Capoten"),
    Drug("Paracetamol", 500, "mg", "comprimido", "VO", "Tylenol"),
    Drug("Prednisona", 20, "mg", "comprimido", "VO", "Meticorten"),
    Drug("Simeticona", 40, "mg", "comprimido", "VO", "Luftal"),
    Drug("Anlodipino", 5, "mg", "comprimido", "VO", "Norvasc"),
    Drug("Oxacilina", 500, "mg", "frasco-ampola", "EV", "Staficilin"),
    Drug("Haloperidol", 5, "mg", "ampola", "IM", "Haldol"),
]

TWO_FORMS = (
    Drug("Ciprofloxacino", 200, "mg", "bolsa", "EV", "Cipro"),
    Drug("Ciprofloxacino", 500, "mg", "comprimido", "VO", "Cipro"),
)

# Each is the bill's description and, after the bar, the ward's name for it.
NAMES = {
    "material": [
        "Cateter intravenoso periférico 20G|jelco 20",
        "Equipo macrogotas|equipo macro",
        "Seringa descartável 10 ml|seringa de 10",
        "Agulha descartável 40 x 12|agulha rosa",
        "Sonda de Foley nº 16|SVD 16",
        "Coletor de urina sistema fechado|bolsa coletora",
        "Compressa de gaze estéril|gaze",
        "Atadura de crepom 15 cm|faixa crepe",
        "Torneira de três vias|three way",
        "Luva cirúrgica estéril|luva estéril",
        "Eletrodo descartável|eletrodo",
        "Curativo transparente|Tegaderm",
        "Dreno de Penrose|penrose",
        "Lâmina de bisturi nº 15|lâmina 15",
        "Fio de nylon 3-0|mononylon 3-0",
        "Tira de glicemia|fita de HGT",
        "Máscara de Venturi|venturi",
        "Extensor multivias|polifix",
        "Escalpe 23G|butterfly 23",
        "Fralda geriátrica|fralda",
    ],
    "procedure": [
        "Hemograma completo|HMG",
        "Creatinina|creat",
        "Ureia|ureia",
        "Potássio|K+",
        "Proteína C reativa|PCR",
        "Gasometria arterial|gaso",
        "Radiografia de tórax|RX de tórax",
        "Ultrassonografia de abdome|USG de abdome",
        "Tomografia de crânio|TC de crânio",
        "Eletrocardiograma|ECG",
        "Ecocardiograma transtorácico|ECO",
        "Coagulograma|coagulo",
        "Hemocultura|HMC",
        "Urocultura|URC",
        "Troponina|tropo",
        "Amilase|amilase",
        "Bilirrubinas|BTF",
        "Lactato|lactato",
        "Ressonância de coluna lombar|RM lombar",
        "Endoscopia digestiva alta|EDA",
    ],
    "fee": [
        "Taxa de bomba de infusão",
        "Taxa de monitor multiparamétrico",
        "Taxa de oxímetro de pulso",
        "Taxa de aspirador",
        "Taxa de bisturi elétrico",
        "Taxa de sala de recuperação",
        "Taxa de vídeo",
        "Taxa de colchão pneumático",
        "Taxa de capnógrafo",
        "Taxa de intensificador de imagem",
    ],
    "opme": ["Tela de polipropileno", "Grampeador linear", "Parafuso cortical", "Stent ureteral", "Clipe de titânio"],
    "surgery": [
        "Colecistectomia",
        "Herniorrafia umbilical",
        "Herniorrafia inguinal",
        "Apendicectomia",
        "Enterectomia segmentar",
        "Ooforectomia",
        "Esplenectomia",
        "Laparotomia exploradora",
        "Biópsia hepática",
        "Gastrostomia",
        "Exérese de lipoma",
        "Postectomia",
        "Cistostomia",
        "Tenorrafia",
    ],
}

# The TISS table, the range of codes, and the range of prices in centavos.
RANGES = {
    "drug": ("20", (90_000_000, 90_499_999), (40, 18_000)),
    "material": ("19", (70_000_000, 78_999_999), (20, 9_000)),
    "opme": ("19", (70_000_000, 78_999_999), (20_000, 900_000)),
    "procedure": ("22", (40_100_000, 41_499_999), (500, 90_000)),
    "surgery": ("22", (30_100_000, 31_399_999), (15_000, 400_000)),
    "visit": ("22", (10_102_000, 10_102_999), (6_000, 20_000)),
    "fee": ("18", (60_022_000, 60_033_999), (1_000, 60_000)),
    "bed": ("18", (60_000_100, 60_000_999), (25_000, 90_000)),
    "package": ("98", (98_000_000, 98_999_999), (100_000, 900_000)),
}
