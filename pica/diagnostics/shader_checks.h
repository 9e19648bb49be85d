// The rules for the front end.
#pragma once

#include "pica200/pica/diagnostics/report.h"
#include "pica200/pica/shader/store.h"
#include "pica200/pica/shader/unit.h"
#include "pica200/raster/mesh.h"

namespace pica200 {

void check_counts(const GeometryState& geometry, const ShaderSettings& vertex_shader, const OutputMap& map,
                  u32 attributes, Report& report);

/// `store` is the one that the shader ran from.
void report_shader_findings(const ShaderFindings& findings, const ShaderRun& run, const ShaderStore& store,
                            Report& report);

/// These two need the addresses that were executed. `unfed` has a bit for each attribute without a source.
void check_unfed_attributes(const ShaderFindings& findings, const ShaderRun& run, u32 unfed, Report& report);
/// For a vertex shader that the fourth unit runs too, with the code that it has kept since a geometry shader.
void check_vertex_code(const ShaderFindings& findings, const ShaderStore& vertex, const ShaderStore& fourth_unit,
                       Report& report);

void check_depth_range(const ShadedMesh& mesh, const VertexSummary& summary, Report& report);

}  // namespace pica200
