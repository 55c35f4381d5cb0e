# The TypeScript client and the play page. As npm and editors expect, node_modules/, src/generated/
# and dist/ are written here, beside the sources.

set(web ${CMAKE_CURRENT_SOURCE_DIR})
set(run_typescript ${SIDESTEP_NODE} --import tsx)

# web_step(OUTPUT... COMMAND... DEPENDS...) runs in this folder.
function(web_step)
  add_custom_command(OUTPUT ${ARGN} WORKING_DIRECTORY ${web} VERBATIM)
endfunction()

set(modules ${web}/node_modules/.for-the-page)
web_step(${modules}
  COMMAND ${SIDESTEP_NPM} ci --include=dev --workspaces=false --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch ${modules}
  DEPENDS package-lock.json)

file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/protocol/proto/*.proto)
list(TRANSFORM protos REPLACE "^.*/(.*)\\.proto$" "${web}/src/generated/\\1_pb.ts"
  OUTPUT_VARIABLE messages)
web_step(${messages}
  COMMAND ${CMAKE_COMMAND} -E make_directory src/generated
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/protocol/proto ${protos}
    --plugin=node_modules/.bin/protoc-gen-es
    --es_out=src/generated --es_opt=target=ts,import_extension=js
  DEPENDS ${protos} ${modules})

set(core core.ts core_wasm.ts core_lua_wasm.ts)
list(TRANSFORM core PREPEND ${web}/src/generated/)
set(core_modules ${SIDESTEP_CORE_WASM} ${SIDESTEP_CORE_LUA_WASM})
set(core_header ${PROJECT_SOURCE_DIR}/client/core/sidestep_core.h)
web_step(${core}
  COMMAND ${run_typescript} scripts/bind_core.ts ${core_header} src/generated ${core_modules}
  DEPENDS scripts/bind_core.ts ${core_header} ${core_modules} core_wasm core_lua_wasm ${messages})

# Not recursive, or the first build's src/generated/ would set off a second configure.
file(GLOB package_sources CONFIGURE_DEPENDS src/*.ts src/[^g]*/*.ts)
list(APPEND package_sources ${messages} ${core})

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS page/*)
set(page page.html page.html.gz policy.txt etag.txt core.wasm.gz core_lua.wasm.gz core_version.txt)
list(TRANSFORM page PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
web_step(${page}
  COMMAND ${run_typescript} scripts/build_page.ts ${CMAKE_CURRENT_BINARY_DIR} ${core_modules}
  DEPENDS scripts/build_page.ts ${page_sources} ${package_sources})
add_custom_target(web_page DEPENDS ${page})
set_target_properties(web_page PROPERTIES SIDESTEP_FILES "${page}")

# All that the linters, the tests and the package need.
set(tools ${web}/node_modules/.with-tools)
web_step(${tools}
  COMMAND ${SIDESTEP_NPM} install --include=dev --no-save --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch ${tools}
  DEPENDS ${modules} web_page)
add_custom_target(web_tools DEPENDS ${tools})

# What `npm pack` packs.
web_step(${web}/dist/index.js
  COMMAND ${CMAKE_COMMAND} -E rm -rf dist
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/LICENSE LICENSE
  COMMAND ${SIDESTEP_NODE} node_modules/typescript/bin/tsc -p tsconfig.package.json
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_BINARY_DIR}/lua-copyright dist
  DEPENDS tsconfig.json tsconfig.package.json ${package_sources} web_tools)
add_custom_target(web_package ALL DEPENDS ${web}/dist/index.js)
