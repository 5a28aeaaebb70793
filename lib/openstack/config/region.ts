import { asMapping, isMapping, type Mapping, type Value } from '../../files/values.js';
import { flatten, type Settings } from './settings.js';

function declaredRegions(settings: Settings): Map<string, Mapping> {
  const regions = settings.values.get('regions') ?? settings.list('region_name') ?? [];
  if (!Array.isArray(regions)) throw settings.refusal('regions must be a list.');
  const read = (region: Value): [string, Mapping] => {
    if (typeof region === 'string') return [region, new Map<string, Value>()];
    if (isMapping(region) && [...region.keys()].every((key) => key === 'name' || key === 'values')) {
      const name = region.get('name');
      if (typeof name === 'string') return [name, asMapping(region.get('values'), `${settings.label}: values`)];
    }
    throw settings.refusal('each entry of regions must be a name, or have only "name" and "values".');
  };
  const declared = new Map<string, Mapping>();
  for (const [name, values] of regions.map(read)) if (!declared.has(name)) declared.set(name, values);
  return declared;
}

/** Settles `region_name` and lays that region's `values` over the cloud. */
export function withRegion(settings: Settings, wanted: string | undefined): Settings {
  const regions = declaredRegions(settings);
  const names = [...regions.keys()];
  const choices = `${names.join(', ')}. Choose one with --os-region-name or OS_REGION_NAME.`;
  if (wanted === undefined && names.length > 1) throw settings.refusal(`no region is chosen, and it has ${choices}`);
  if (wanted !== undefined && names.length > 0 && !regions.has(wanted)) {
    throw settings.refusal(`region "${wanted}" is asked for, but it has only ${choices}`);
  }
  const name = wanted ?? names[0] ?? '';
  const { values } = flatten(settings.label, regions.get(name) ?? new Map<string, Value>());
  return settings.with([...values, ['region_name', name]]);
}
