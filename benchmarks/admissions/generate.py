"""Draw an admission from a seed."""

from datetime import date, datetime, time
from random import Random

from .model import DAY, Admission, Guide
from .scenes import authorisations, history, inclusions, others, prices, record, surgery
from .stay import Stay

VERSIONS = ("3.05.00", "4.01.00", "4.03.00")
PATIENTS = ("Joana Fictícia Prado", "Sebastião Inventado Luz", "Conceição Suposta Reis", "Otávio Simulado Braga")

# What befalls the bill as a whole. These go in turn, so that a small sample has them all.
PLOTS = ("plain", "late", "partial", "own history", "overlap", "shared", "wrong senha", "plain", "resent", "shared")

SCENES = (
    *[prices.mixed_faults] * 5,
    prices.small_differences,
    prices.not_contracted,
    prices.invalid_code,
    prices.implants,
    record.outside_the_stay,
    record.prescription,
    *[record.not_given] * 3,
    record.unrecorded,
    record.course,
    record.two_forms,
    record.protocol,
    inclusions.package,
    inclusions.included_in_a_rate,
    inclusions.part_of_a_procedure,
    *[surgery.operation] * 2,
    surgery.separate_acts,
    surgery.agreed_factor,
    surgery.room_factor_on_an_exam,
    *[authorisations.prior_authorisation] * 2,
    authorisations.dates_of_the_senha,
    history.billed_before,
)


def admission(seed: int, index: int) -> Admission:
    chance, plot = Random(f"{seed}/{index}"), PLOTS[index % len(PLOTS)]
    stay = Stay(_blank(chance, f"{seed}-{index}", VERSIONS[index % len(VERSIONS)], plot), chance)
    # Which night is the one too many is a matter of convention once others are refused outright.
    authorisations.nights(stay, faulty=plot not in ("late", "overlap"))
    for scene in chance.sample(SCENES, len(SCENES)):
        scene(stay)
    if plot == "wrong senha":
        authorisations.wrong_senha(stay)
    elif plot == "shared":
        others.another_patient(stay)
    elif plot == "resent":
        history.presented_before(stay)
    elif plot == "own history":
        history.in_its_own_history(stay)
    elif plot in ("partial", "overlap"):
        history.earlier_part(stay, overlapping=plot == "overlap")
    history.deadline(stay, missed=plot == "late")
    return stay.admission


def _blank(chance: Random, name: str, version: str, plot: str) -> Admission:
    first = date(2026, 2, 1) + chance.randrange(200) * DAY
    last = first + chance.randint(4, 7) * DAY
    guide = Guide(
        lot=chance.randrange(100, 99_999),
        number=f"{chance.randrange(10**8):09}",
        card=f"999{chance.randrange(10**13):013}",
        senha=f"S{chance.randrange(10**6)}",
        request=str(chance.randrange(10**8, 10**9)),
        start=datetime.combine(first, time(0)),
        end=datetime.combine(last, time(23, 30)),
        urgent=chance.random() < 0.6,
        billing=1 if plot in ("partial", "overlap") else 4,
    )
    return Admission(
        name,
        version,
        guide,
        patient=chance.choice(PATIENTS),
        private_room=chance.random() < 0.5,
        complete={part for part in ("chart", "contract", "prescriptions") if chance.random() < 0.5},
        received=last,
        file_faults={rule for rule in ("R01", "R02") if chance.random() < 0.15},
        hash_encoding=chance.choice(["iso-8859-1", "iso-8859-1", "utf-8"]),
    )
