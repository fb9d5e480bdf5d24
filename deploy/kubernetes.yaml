# One job. Set the image and the variables below, and then:
#   kubectl create secret generic rhumb --from-file=mysql-password
#   kubectl apply -f deploy/kubernetes.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: rhumb
data:
  job.conf: |
    env { job.name = shop, job.mode = STREAMING }
    source {
      MySQL-CDC {
        url = ${MYSQL_URL}
        username = ${MYSQL_USER}
        password = ${secret:file:/run/secrets/rhumb/mysql-password}
        table-names = ${TABLES}
      }
    }
    sink { OpenSearch { hosts = ${SEARCH_URL}, index = "${table_name}" } }
---
apiVersion: v1
kind: Service
metadata:
  name: rhumb
spec:
  clusterIP: None
  # A job that lags is not ready, and that is when its metrics are wanted.
  publishNotReadyAddresses: true
  selector: { app: rhumb }
  ports:
    - { name: metrics, port: 9464 }
---
# Unlike a Deployment, it ends the old pod before it starts the new one.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rhumb
spec:
  replicas: 1
  serviceName: rhumb
  # Or an update would wait for a pod that is not ready.
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app: rhumb }
  template:
    metadata:
      labels: { app: rhumb }
    spec:
      # A stop waits up to 20 seconds for its last checkpoint.
      terminationGracePeriodSeconds: 45
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: rhumb
          image: rhumb:0.1.0
          env:
            - { name: MYSQL_URL, value: "jdbc:mysql://mysql:3306/shop" }
            - { name: MYSQL_USER, value: sync }
            - { name: TABLES, value: "shop.depots,shop.zones" }
            - { name: SEARCH_URL, value: "http://opensearch:9200" }
          ports:
            - { name: metrics, containerPort: 9464 }
          # The port opens once the job is planned.
          startupProbe:
            httpGet: { path: /live, port: metrics }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /live, port: metrics }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /health, port: metrics }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 1536Mi }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: state, mountPath: /state }
            - { name: job, mountPath: /etc/rhumb, readOnly: true }
            - { name: secrets, mountPath: /run/secrets/rhumb, readOnly: true }
      volumes:
        - { name: job, configMap: { name: rhumb } }
        - { name: secrets, secret: { secretName: rhumb } }
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
