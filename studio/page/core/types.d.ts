// What the server says. See session.h and facts.cpp.

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };
/** The keys that lead to a value of the scene document. */
export type Path = string[];
export type Key = [seconds: number, value: Json] | [seconds: number, value: Json, ease: string];
/** What the settings apply to. */
export type Scope = { model?: string; material?: string; ground?: true };
export type View = { plane: string; draw?: number; stage?: number };

export type Opened = {
    document: JsonObject; // as it is on disk
    initial: JsonObject; // the same with the command's options
    file: string; // the scene's name; empty for a bare model
    folder: string;
    revision: number;
    images: string[];
    presets: string[];
    default_preset: string;
    built_in_presets: string[];
    outlines: string[];
    map_formats: string[];
};

export type Parameter = {
    type: string;
    group: string;
    help: string;
    default: Json; // null if the model decides
    range: [number, number];
    value: Json;
    choices?: string[];
    mixed?: true; // the materials of the scope differ
};

export type Pass = {
    material: string; // the one whose stages these are
    scope: string;
    target: string;
    units: number;
    tables: number;
    stages: { rgb: string; alpha: string }[] | null;
};

export type Facts = {
    moment: JsonObject; // the document with its timeline applied
    parameters: Record<string, Parameter>;
    passes: Record<string, Pass>;
    expressions: string[];
    /** The scope's first model. */
    performer: { name: string; clips: string[]; parts: string[]; variants: string[]; clip: string | false };
    models: { name: string; materials: string[] }[]; // a scene without "models" has one, named ""
    camera: { yaw: number; pitch: number; zoom: number; fov: number; pan: number[]; target: number[]; distance: number };
    light: { yaw: number; pitch: number; directional: boolean };
    background: string;
    pixel_aspect: number;
    duration: number;
    fps: number;
    last_draws: Record<string, number>; // of each pass
    memory: { buffers: number; textures: number; geometry: number }; // in bytes
    triangles: number;
    draws: number;
    diagnostics: { hangs: boolean; text: string }[];
};
