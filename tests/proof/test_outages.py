from tests.proof import ordeals


def test_a_worker_outlives_a_crash_of_postgresql_and_no_effect_repeats(server, fleet_on):
    ordeals.restart_the_server_during_a_payment(fleet_on(server.url), server)


def test_on_a_full_disk_a_run_says_so_and_the_same_command_goes_on_when_there_is_room(file_on_small_disk, fleet_on):
    ordeals.fill_the_disk_under_a_run(fleet_on(file_on_small_disk))


def test_on_a_full_disk_a_worker_says_so_and_goes_on_by_itself_when_there_is_room(file_on_small_disk, fleet_on):
    fleet = fleet_on(file_on_small_disk)
    case, hold = fleet.submit("a", receipt_bytes=ordeals.RECEIPT_BYTES), fleet.bank.hold("pay", "a")
    worker = fleet.worker("--until-idle", lease=1)
    make_room = ordeals.fill_the_disk(fleet, hold)
    fleet.until(lambda: "store_failed" in worker.log)
    fleet.lastro.cases.verify(case)
    make_room()
    worker.output()
    fleet.check_paid_once("a")
