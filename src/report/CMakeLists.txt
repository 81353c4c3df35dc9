find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED DOC "Chart.js 3, from libjs-chart.js")
warpgauge_embed(chart_js ${CHART_JS})
warpgauge_embed(page_html html/page/page.html)
warpgauge_embed_all(page_js html/page/*.js)
warpgauge_embed_all(page_css html/page/*.css)

warpgauge_library(report warpgauge_predict warpgauge_record)
set_source_files_properties(html/page_data.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(prediction_files.cpp prediction_terminal.cpp prediction_verdict.cpp
                            PROPERTIES COMPILE_OPTIONS -Og)
