// One process for all, since starting it costs more than the cases do.
import './cloud.js';
import './juju.js';
import './marks.js';
import './settings.js';
import './stored.js';
import './words.js';
import './yaml.js';
