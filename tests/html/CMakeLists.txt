warpgauge_test(html warpgauge_report)
