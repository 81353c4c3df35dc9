find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED DOC "Chart.js 3, from libjs-chart.js")
warpgauge_embed(chart_js ${CHART_JS})
warpgauge_embed(page_html html/page/page.html)

# page_js.inc and page_css.inc each hold all the page's files of that kind, as adjacent string literals.
foreach(extension js css)
  file(GLOB files CONFIGURE_DEPENDS html/page/*.${extension})
  set(includes "")
  foreach(file ${files})
    cmake_path(GET file FILENAME name)
    warpgauge_embed(page/${name} ${file})
    string(APPEND includes "#include \"page/${name}.inc\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${WARPGAUGE_GENERATED_DIR}/page_${extension}.inc CONTENT "${includes}" @ONLY)
endforeach()

warpgauge_library(report warpgauge_predict warpgauge_record)
set_source_files_properties(html/page_data.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(prediction_files.cpp prediction_terminal.cpp prediction_verdict.cpp
                            PROPERTIES COMPILE_OPTIONS -Og)
