from hbslab.cli.commands.latency import _print_settings


def test_a_signer_slower_than_one_message_a_second_has_a_rate(capsys):
    setting = {"variant": "base", "params": "XMSS-SHAKE_20_256", "schedule": "standard", "streamed": False}
    times = dict.fromkeys(("sign_us", "transmit_us", "verify_us", "total_us", "worst_us"), 4e6)
    figures = {"efficiency": 0.5, "messages_per_second": 0.25, "background_bytes": 0}
    _print_settings("Latency", [setting | times | figures])
    assert capsys.readouterr().out.split()[-1] == "0.25"
